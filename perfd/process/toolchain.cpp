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
  std::string words = build_command +
                      " cc c++ gcc g++ clang clang++ as ld ld.gold ld.lld mold "
                      "cmake make ninja meson scons rustc cargo zig go dotnet";
  std::string text = build_command + '\n';
  for (const char* name :
       {"CC", "CXX", "LD", "CFLAGS", "CXXFLAGS", "CPPFLAGS", "LDFLAGS", "RUSTFLAGS",
        "RUSTUP_TOOLCHAIN", "CMAKE_BUILD_TYPE", "CMAKE_TOOLCHAIN_FILE"}) {
    text += fmt::format("{}={}\n", name, environment_variable(name));
    words += ' ' + environment_variable(name);
  }

  static const std::regex word{R"([\w./+-]+)"};
  const std::vector<std::string> path = split_records(environment_variable("PATH"), ':');
  for (const std::string& name :
       std::set<std::string>{std::sregex_token_iterator{words.begin(), words.end(), word}, {}}) {
    // Each one on the PATH, since the first may be a wrapper such as ccache.
    std::set<fs::path> seen;
    for (const std::string& folder : path) {
      std::error_code absent;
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
