#include "perfd/process/toolchain.hpp"

#include <filesystem>
#include <regex>
#include <set>

#include <fmt/core.h>

#include "perfd/formats/environment.hpp"
#include "perfd/support/text.hpp"

namespace perfd {

std::string describe_toolchain(const std::string& build_command) {
  namespace fs = std::filesystem;
  std::string words =
      build_command + " as mold cmake make ninja meson scons rustc cargo zig go dotnet";
  std::string text = build_command + '\n';
  for (const char* name :
       {"CC", "CXX", "LD", "CFLAGS", "CXXFLAGS", "CPPFLAGS", "LDFLAGS", "RUSTFLAGS",
        "RUSTUP_TOOLCHAIN", "CMAKE_BUILD_TYPE", "CMAKE_TOOLCHAIN_FILE"}) {
    text += fmt::format("{}={}\n", name, environment_variable(name));
    words += ' ' + environment_variable(name);
  }

  static const std::regex word{R"([\w./+-]+)"};
  std::set<std::string> names{std::sregex_token_iterator{words.begin(), words.end(), word}, {}};
  // A script or a preset may choose any of these, such as g++-13 or aarch64-linux-gnu-gcc.
  static const std::regex compiler{R"((^|-)(g?cc|[cg]\+\+|clang(\+\+)?|ld(\.\w+)?)(-[\d.]+)?$)"};
  const std::vector<std::string> path = split_records(environment_variable("PATH"), ':');
  std::error_code absent;
  for (const std::string& folder : path) {
    for (const fs::path& file : fs::directory_iterator{folder, absent}) {
      if (std::regex_search(file.filename().string(), compiler)) names.insert(file.filename());
    }
  }
  for (const std::string& name : names) {
    // Each one on the PATH, since the first may be a wrapper such as ccache.
    std::set<fs::path> seen;
    for (const std::string& folder : path) {
      const fs::path file = fs::canonical(fs::path{folder} / name, absent);
      const bool is_program =
          fs::is_regular_file(file, absent) &&
          (fs::status(file).permissions() & fs::perms::owner_exec) != fs::perms::none;
      if (!is_program || !seen.insert(file).second) continue;
      text += fmt::format("{} {} {}\n", file.string(), fs::file_size(file),
                          fs::last_write_time(file).time_since_epoch().count());
    }
  }
  return text;
}

}  // namespace perfd
