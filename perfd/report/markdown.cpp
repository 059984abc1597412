#include <algorithm>

#include <fmt/format.h>

#include "perfd/report/findings.hpp"
#include "perfd/report/phrases.hpp"
#include "perfd/report/render.hpp"
#include "perfd/report/table.hpp"
#include "perfd/support/text.hpp"

namespace perfd {
namespace {

constexpr std::size_t most_rows = 12;
constexpr std::size_t most_warnings = 6;
constexpr std::size_t longest_text = 600;

std::string one_line(std::string_view text) {
  return Painter{}(abridged(text, longest_text));
}

std::string code(std::string_view text) {
  const std::string line = one_line(text);
  std::string fence = "`";
  while (line.find(fence) != std::string::npos) fence += '`';
  return fmt::format("{0}{1}{2}{1}{0}", fence, fence.size() > 1 ? " " : "", line);
}

std::string change_table(const std::vector<const Change*>& changes) {
  if (changes.empty()) return {};
  std::string table =
      "\n| | case | metric | base | head | change | interval | budget | why |\n"
      "|---|---|---|--:|--:|--:|--:|--:|---|\n";
  for (const Change* change : std::span{changes}.first(std::min(changes.size(), most_rows))) {
    std::vector<std::string> cells = describe_columns(*change);
    std::ranges::transform(cells, cells.begin(), as_plain_text);
    if (change->verdict == Verdict::fail) cells[0] = "**" + cells[0] + "**";
    table += fmt::format("| {} |\n", fmt::join(cells, " | "));
  }
  if (changes.size() > most_rows)
    table += fmt::format("\nAnd {} more.\n", changes.size() - most_rows);
  return table;
}

}  // namespace

std::string as_plain_text(std::string_view text) {
  const std::string line = one_line(text);
  std::string result;
  for (std::size_t at = 0; at < line.size(); ++at) {
    const char letter = line[at];
    const auto is_word = [&](std::size_t index) {
      return index < line.size() && std::isalnum(static_cast<unsigned char>(line[index])) != 0;
    };
    // Inside a word, as in frame_ms, an underscore means nothing.
    const bool is_markup = letter == '_'
                               ? !is_word(at - 1) || !is_word(at + 1)
                               : std::string_view{"\\`*[]|~#$"}.find(letter) != std::string::npos;
    if (letter == '<') {
      result += "&lt;";
    } else if (letter == '&') {
      result += "&amp;";
    } else {
      result += std::string(is_markup ? 1 : 0, '\\') + letter;
      if (letter == '@') result += "&#8203;";
    }
  }
  return result;
}

std::string verdict_markdown(const Report& report) {
  const Comparison& comparison = report.comparison;
  std::string text =
      fmt::format("### perfd: {}{}\n\n{}\n", spelling(comparison.verdict),
                  report.accepted.empty() ? "" : ", accepted", as_plain_text(headline(comparison)));
  text += change_table(notable_changes(comparison)) + '\n';
  for (const auto& [label, detail, verbatim] : findings(report)) {
    const std::string shown = verbatim ? code(detail) : as_plain_text(detail);
    if (label.empty()) text.insert(text.size() - 1, "<br>");
    text +=
        label.empty() ? fmt::format("  {}\n", shown) : fmt::format("- **{}:** {}\n", label, shown);
  }
  for (const Doubt& doubt : comparison.doubts)
    text += fmt::format("- **Doubt:** {}\n", as_plain_text(describe_doubt(doubt)));
  const std::vector<std::string> warnings = warnings_beside(comparison.warnings, comparison.doubts);
  for (std::size_t at = 0; at < std::min(warnings.size(), most_warnings); ++at) {
    text += fmt::format("- **Warning:** {}\n", as_plain_text(warnings[at]));
  }
  if (warnings.size() > most_warnings) {
    text += fmt::format("- And {} more.\n", warnings.size() - most_warnings);
  }
  return text + fmt::format("\n<sub>{} {}</sub>\n", tally(comparison),
                            as_plain_text(describe_sides(report)));
}

}  // namespace perfd
