#include "perfctl/console.hpp"

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <iostream>
#include <utility>

#include <sys/ioctl.h>
#include <unistd.h>

#include "perfd/formats/environment.hpp"
#include "perfd/process/machine.hpp"
#include "perfd/report/progress_text.hpp"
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

/// How many lines of the progress on the terminal stand above the cursor's.
std::size_t lines_above = 0;

std::string erasure() {
  const std::size_t lines = std::exchange(lines_above, 0);
  return (lines > 0 ? fmt::format("\r\x1b[{}A\x1b[J", lines) : "") + std::string{erase_line};
}

void erase_progress() {
  if (is_terminal(STDERR_FILENO)) fmt::print(stderr, "{}", erasure());
}

void redraw(const Progress& progress) {
  winsize window{};
  ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
  // A line that wrapped, or scrolled away, could not be erased.
  const std::size_t max_width = window.ws_col > 20 ? window.ws_col - 4U : 76;
  const std::size_t max_cases = window.ws_row > 0 ? std::max<int>(window.ws_row - 4, 0) : 20;
  std::string text = erasure();
  for (const std::string& line : estimate_lines(progress, max_cases)) {
    text += abridged(line, max_width) + '\n';
    ++lines_above;
  }
  fmt::print(stderr, "{}{}", text, abridged(progress_line(progress), max_width));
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

std::optional<bool> confirm(std::string_view question) {
  if (isatty(STDIN_FILENO) == 0 || isatty(STDERR_FILENO) == 0) return std::nullopt;
  erase_progress();
  fmt::print(stderr, "{} [Y/n] ", printable(question));
  std::string answer;
  if (!std::getline(std::cin, answer)) return std::nullopt;
  return answer.empty() || std::tolower(answer.front()) == 'y';
}

Testbed console_testbed() {
  if (is_terminal(STDERR_FILENO)) return local_testbed({.report = redraw});
  return local_testbed({.report = sparingly(log_interval, [](const Progress& progress) {
                          print_note(progress_summary(progress));
                        })});
}

}  // namespace perfd::cli
