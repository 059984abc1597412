#include "perfctl/console.hpp"

#include <cstdio>
#include <cstring>

#include <sys/ioctl.h>
#include <unistd.h>

#include "perfd/formats/environment.hpp"
#include "perfd/process/machine.hpp"
#include "perfd/report/numbers.hpp"
#include "perfd/support/error.hpp"
#include "perfd/support/text.hpp"

namespace perfd::cli {
namespace {

constexpr std::string_view erase_line = "\r\x1b[K";
/// Even a long stage shows signs of life this often, or CI takes the job for hung.
constexpr Seconds log_interval{20};

bool is_terminal(int descriptor) {
  return isatty(descriptor) != 0 && environment_variable("TERM") != "dumb";
}

void erase_progress() {
  if (is_terminal(STDERR_FILENO)) fmt::print(stderr, "{}", erase_line);
}

std::string describe(const Progress& progress) {
  std::string line = progress.stage;
  if (!progress.detail.empty()) line += ": " + progress.detail;
  if (progress.time_left)
    line += fmt::format(", about {} left", format_duration(*progress.time_left));
  return Painter{}(line);
}

void rewrite_line(const Progress& progress) {
  winsize window{};
  ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
  // A line that wrapped could not be erased.
  const std::size_t max_width = window.ws_col > 20 ? window.ws_col - 4U : 76;
  fmt::print(stderr, "{}{}", erase_line, abridged(describe(progress), max_width));
}

}  // namespace

Painter painter() {
  return {.color = is_terminal(STDOUT_FILENO) && environment_variable("NO_COLOR").empty()};
}

void print_result(std::string_view text) {
  erase_progress();
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw Error{"cannot write the result: {}", std::strerror(errno)};
  }
}

void print_note(std::string_view text) {
  erase_progress();
  fmt::print(stderr, "{}\n", printable(text));
}

Testbed console_testbed() {
  if (is_terminal(STDERR_FILENO)) return local_testbed({.report = rewrite_line});
  const auto log = [stage = std::string{}, due = Clock::time_point{}](const Progress& now) mutable {
    if (now.stage == stage && Clock::now() < due) return;
    stage = now.stage;
    due = deadline_in(log_interval);
    print_note(describe(now));
  };
  return local_testbed({.report = log});
}

}  // namespace perfd::cli
