#include "perfd/report/verdict_text.hpp"

#include <fmt/format.h>

#include "perfd/report/numbers.hpp"
#include "perfd/report/phrases.hpp"

namespace perfd {
namespace {

Tone tone_of(std::string_view outcome) {
  if (outcome == "fail") return Tone::bad;
  if (outcome == "inconclusive" || outcome == "worse") return Tone::doubtful;
  return outcome == "same" ? Tone::faint : Tone::good;
}

std::string banner(Verdict verdict, Painter paint) {
  constexpr std::array words{"PASS", "INCONCLUSIVE", "FAIL"};
  return paint(words.at(static_cast<std::size_t>(verdict)), tone_of(to_string(verdict)));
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
  const auto value = [](std::optional<double> side) { return side ? format_number(*side) : "-"; };
  for (const Change* change : changes) {
    const std::string outcome = describe_outcome(*change);
    table.add_row({{outcome, tone_of(outcome)},
                   {to_string(change->subject)},
                   {change->metric.label()},
                   {value(change->base)},
                   {value(change->head)},
                   {describe_amount(*change), change->moved ? Tone::strong : Tone::plain},
                   {describe_interval(*change), Tone::faint},
                   {change->budget ? change->budget->describe_limit() : ""},
                   {describe_reason(*change)}});
  }
  return table.empty() ? "" : '\n' + table.render(paint);
}

std::string list_line(std::string_view label, const std::vector<std::string>& items,
                      Painter paint) {
  if (items.empty()) return "";
  return paint(fmt::format("{}: {}", label, fmt::join(items, ", "))) + '\n';
}

}  // namespace

std::string verdict_text(const Report& report, bool every_metric, Painter paint) {
  const Comparison& comparison = report.comparison;
  std::vector<const Change*> rows;
  if (every_metric) {
    for (const Change& change : comparison.changes) rows.push_back(&change);
  } else {
    rows = notable_changes(comparison);
  }

  std::string text =
      banner(comparison.verdict, paint) + "  " + paint(headline(comparison), Tone::strong) + '\n';
  text += change_table(rows, paint) + '\n';
  text += list_line("Added", comparison.added, paint);
  text += list_line("Removed", comparison.removed, paint);
  text += warnings_text(comparison.warnings, paint);
  text += tally(comparison) + '\n' + paint(describe_sides(report), Tone::faint) + '\n';
  if (!report.settle.empty()) text += "To settle it: " + paint(report.settle) + '\n';
  return text;
}

}  // namespace perfd
