#include "perfd/support/error_line.hpp"

#include <algorithm>
#include <array>
#include <string_view>

namespace perfd {
namespace {

/// Those of rustc, git, CMake, and Apple's linker.
constexpr std::array error_openings{"error: ", "error[", "fatal: ", "CMake Error",
                                    "Undefined symbols"};
/// Those of GCC and Clang, MSVC and the loader, GNU's linker, and a Rust program.
constexpr std::array error_phrases{": error: ",
                                   ": fatal error",
                                   ": error ",
                                   "undefined reference to ",
                                   "multiple definition of ",
                                   "ld: cannot find ",
                                   " panicked at "};

bool reports_error(std::string_view line) {
  // After a bar comes the source that a compiler quotes, which may say anything.
  line = line.substr(0, line.find(" | "));
  const auto opens = [&](const char* opening) { return line.starts_with(opening); };
  const auto has = [&](const char* phrase) { return line.find(phrase) != std::string_view::npos; };
  return std::ranges::any_of(error_openings, opens) || std::ranges::any_of(error_phrases, has);
}

bool reports_failed_step(std::string_view line) {
  return line.starts_with("FAILED: ") || line.find(": *** ") != std::string_view::npos;
}

std::optional<std::size_t> first_that(bool (*test)(std::string_view),
                                      std::span<const std::string> lines) {
  const auto found = std::ranges::find_if(lines, test);
  if (found == lines.end()) return std::nullopt;
  return found - lines.begin();
}

}  // namespace

std::optional<std::size_t> find_error_line(std::span<const std::string> lines) {
  return first_that(reports_error, lines);
}

std::optional<std::size_t> find_failed_step(std::span<const std::string> lines) {
  return first_that(reports_failed_step, lines);
}

}  // namespace perfd
