#include "perfd/support/log_tail.hpp"

#include <optional>
#include <vector>

#include "perfd/support/error_line.hpp"
#include "perfd/support/text.hpp"

namespace perfd {
namespace {

constexpr std::size_t kept_bytes = std::size_t{256} << 10U;
constexpr std::size_t shown_lines = 20, lines_before_error = 2, lines_after_error = 5;
constexpr std::size_t shown_line_bytes = 300;

using LogLines = std::vector<std::string>;

/// Without the blank ones.
LogLines lines_in(std::string_view text) {
  LogLines lines = split_records(printable(text), '\n');
  for (std::string& line : lines) line.erase(line.find_last_not_of(' ') + 1);
  std::erase(lines, "");
  return lines;
}

std::optional<std::size_t> find_cause(const LogLines& lines) {
  const std::optional<std::size_t> error = find_error_line(lines);
  return error ? error : find_failed_step(lines);
}

bool is_around(std::size_t error, std::size_t line) {
  return line + lines_before_error >= error && line <= error + lines_after_error;
}

std::string around_first_error(std::string_view text) {
  const LogLines lines = lines_in(text);
  const std::optional<std::size_t> error = find_error_line(lines);
  std::string kept;
  for (std::size_t line = 0; error && line < lines.size(); ++line) {
    if (is_around(*error, line)) kept += lines[line] + '\n';
  }
  return kept;
}

std::string unindented(const std::string& line) {
  return line.substr(line.find_first_not_of(' '));
}

}  // namespace

void LogTail::append(std::string_view bytes) {
  escapes.copy(bytes, text);
  if (text.size() <= 2 * kept_bytes) return;
  if (skipped_error.empty()) skipped_error = around_first_error(text);
  skipped_bytes += text.size() - kept_bytes;
  text.erase(0, text.size() - kept_bytes);
}

std::string LogTail::error() const {
  const LogLines lines = lines_in(skipped_error + text);
  const std::optional<std::size_t> cause = find_cause(lines);
  if (!cause) return "";
  std::string line = unindented(lines[*cause]);
  // CMake says only where, and goes on below.
  if (line.ends_with(':') && *cause + 1 < lines.size()) line += ' ' + unindented(lines[*cause + 1]);
  return abridged(line, shown_line_bytes);
}

std::string LogTail::reason() const {
  if (const std::string line = error(); !line.empty()) return ": " + line;
  const LogLines lines = lines_in(text);
  if (lines.empty()) return "";
  return "; its log ends: " + abridged(unindented(lines.back()), shown_line_bytes);
}

std::string LogTail::excerpt() const {
  const LogLines lines = lines_in(skipped_error + text);
  if (lines.empty()) return "";
  const std::optional<std::size_t> cause = find_cause(lines);
  const auto is_shown = [&](std::size_t line) {
    return line + shown_lines >= lines.size() || (cause && is_around(*cause, line));
  };
  std::string result = cause && *cause + shown_lines < lines.size()
                           ? "\nthe first error in its log, and the last lines:"
                           : "\nthe last lines of its log:";
  for (std::size_t line = 0; line < lines.size(); ++line) {
    if (is_shown(line)) {
      result += "\n  | " + abridged(lines[line], shown_line_bytes);
    } else if (line > 0 && is_shown(line - 1)) {
      result += "\n  ...";
    }
  }
  return result;
}

}  // namespace perfd
