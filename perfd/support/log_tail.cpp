#include "perfd/support/log_tail.hpp"

#include <deque>

#include "perfd/support/text.hpp"

namespace perfd {
namespace {

constexpr std::size_t kept_bytes = std::size_t{256} << 10U;
constexpr std::size_t shown_lines = 20;
constexpr std::size_t shown_line_bytes = 300;

}  // namespace

void LogTail::append(std::string_view bytes) {
  text += bytes;
  if (text.size() <= 2 * kept_bytes) return;
  skipped_bytes += text.size() - kept_bytes;
  text.erase(0, text.size() - kept_bytes);
}

std::string LogTail::excerpt() const {
  std::deque<std::string> lines;
  for (std::string& line : split_records(printable(text), '\n')) {
    line.erase(line.find_last_not_of(' ') + 1);
    if (line.empty()) continue;
    lines.push_back(abridged(line, shown_line_bytes));
    if (lines.size() > shown_lines) lines.pop_front();
  }
  std::string result = lines.empty() ? "" : "\nthe last lines of its log:";
  for (const std::string& line : lines) result += "\n  | " + line;
  return result;
}

}  // namespace perfd
