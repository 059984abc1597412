#include <fmt/format.h>

#include "perfd/report/findings.hpp"
#include "perfd/report/phrases.hpp"
#include "perfd/report/render.hpp"
#include "perfd/support/collect.hpp"

namespace perfd {
namespace {

Tone tone_of(std::string_view outcome) {
  if (outcome == "fail") return Tone::bad;
  if (outcome == "inconclusive" || outcome == "worse") return Tone::doubtful;
  return outcome == "same" || outcome == "unclear" ? Tone::faint : Tone::good;
}

std::string banner(Verdict verdict, Painter paint) {
  constexpr std::array words{"PASS", "INCONCLUSIVE", "FAIL"};
  return paint(words.at(static_cast<std::size_t>(verdict)), tone_of(spelling(verdict)));
}

std::string change_table(const std::vector<const Change*>& changes, Painter paint) {
  Table table{{{"", Table::left},
               {"case", Table::left},
               {"metric", Table::left},
               {"base"},
               {"head"},
               {"change"},
               {"interval"},
               {"budget"},
               {"why", Table::left}}};
  for (const Change* change : changes) {
    const std::vector<std::string> text = describe_columns(*change);
    table.add_row({{text[0], tone_of(text[0])},
                   {text[1]},
                   {text[2]},
                   {text[3]},
                   {text[4]},
                   {text[5], change->moved ? Tone::strong : Tone::plain},
                   {text[6], Tone::faint},
                   {text[7]},
                   {text[8]}});
  }
  return table.empty() ? "" : '\n' + table.render(paint);
}

}  // namespace

std::string doubts_text(std::span<const Doubt> doubts, const std::vector<std::string>& warnings,
                        Painter paint) {
  std::string text;
  for (const Doubt& doubt : doubts)
    text += paint("doubt: ", Tone::doubtful) + paint(describe_doubt(doubt)) + '\n';
  return text + warnings_text(warnings_beside(warnings, doubts), paint);
}

std::string verdict_text(const Report& report, bool every_metric, Painter paint) {
  const Comparison& comparison = report.comparison;
  const std::vector<const Change*> rows =
      every_metric ? collect(comparison.changes, [](const Change& one) { return &one; })
                   : notable_changes(comparison);

  std::string text =
      banner(comparison.verdict, paint) + "  " + paint(headline(comparison), Tone::strong) + '\n';
  text += change_table(rows, paint) + '\n';
  if (const std::vector<Finding> found = findings(report); !found.empty())
    text += findings_text(found, paint) + '\n';
  text += doubts_text(comparison.doubts, comparison.warnings, paint);
  text += tally(comparison) + '\n' + paint(describe_sides(report), Tone::faint) + '\n';
  return text;
}

}  // namespace perfd
