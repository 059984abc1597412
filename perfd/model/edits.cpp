#include "perfd/model/edits.hpp"

#include <algorithm>
#include <cctype>
#include <string_view>

namespace perfd {
namespace {

/// The last character of the comment or the literal that starts at `at`, or else `at`.
std::size_t skip_comment_or_literal(std::string_view text, std::size_t at) {
  const std::string_view rest = text.substr(at);
  const auto through = [&](std::string_view end, std::size_t kept) {
    const std::size_t found = text.find(end, at + 2);
    return found == std::string_view::npos ? text.size() - 1 : found + end.size() - 1 - kept;
  };
  if (rest.starts_with("//")) return through("\n", 1);
  if (rest.starts_with("/*")) return through("*/", 0);
  const bool separates_digits = at > 0 && std::isalnum(static_cast<unsigned char>(text[at - 1]));
  if (rest.front() != '"' && (rest.front() != '\'' || separates_digits)) return at;
  for (std::size_t end = at + 1; end < text.size() && text[end] != '\n'; ++end) {
    if (text[end] == rest.front()) return end;
    if (text[end] == '\\') ++end;
  }
  return at;
}

/// Debug information says where a function begins, but only its braces say where it ends.
int last_line_of_function(std::string_view text, int first_line) {
  std::size_t at = 0;
  for (int line = 1; line < first_line && at < text.size(); ++at) line += text[at] == '\n' ? 1 : 0;
  const std::size_t start = at;
  for (int depth = 0; at < text.size(); ++at) {
    if (const std::size_t end = skip_comment_or_literal(text, at); end != at) {
      at = end;
      continue;
    }
    const char letter = text[at];
    if (letter == '{' || letter == '(') ++depth;
    if (letter == '}' || letter == ')') --depth;
    if (depth > 0 || (letter != '}' && letter != ';')) continue;
    // A constructor's initialisers have braces too, but a comma or the body follows them.
    const std::size_t next = text.find_first_not_of(" \t\r\n", at + 1);
    if (next == std::string_view::npos || (text[next] != ',' && text[next] != '{')) break;
  }
  return first_line + static_cast<int>(std::ranges::count(text.substr(start, at - start), '\n'));
}

}  // namespace

int FileEdit::line_in_head(int base_line) const {
  int shift = 0;
  for (const Hunk& hunk : hunks) {
    if (base_line < hunk.base_first + (hunk.base_count == 0 ? 1 : 0)) break;
    if (base_line < hunk.base_first + hunk.base_count) return hunk.head_first;
    shift += hunk.head_count - hunk.base_count;
  }
  return base_line + shift;
}

int FileEdit::first_edit_in(const StackFrame& frame) const {
  const int first = frame.first_line > 0 ? frame.first_line : frame.line;
  const int last = frame.last_line > 0 ? frame.last_line : last_line_of_function(head_text, first);
  for (const Hunk& hunk : hunks) {
    const bool is_inside =
        hunk.head_count == 0 ? first <= hunk.head_first && hunk.head_first < last
                             : hunk.head_first <= last && first < hunk.head_first + hunk.head_count;
    if (is_inside && hunk.edits_code) return std::max(first, hunk.head_first);
  }
  return 0;
}

}  // namespace perfd
