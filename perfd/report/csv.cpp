#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "perfd/report/phrases.hpp"
#include "perfd/report/render.hpp"
#include "perfd/support/collect.hpp"
#include "perfd/support/text.hpp"

namespace perfd {
namespace {

using Row = std::vector<std::string>;

std::string text_field(std::string_view raw) {
  std::string text = printable(raw);
  // A spreadsheet would run these as formulas.
  const std::size_t first = text.find_first_not_of(" \n");
  if (first != std::string::npos && text.find_first_of("=+-@") == first) text.insert(0, "'");
  if (text.find_first_of(",;\"\n") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char letter : text) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

std::string number_field(std::optional<double> value) {
  return value && std::isfinite(*value) ? fmt::format("{:.10g}", *value) : "";
}

Row case_row(const Case& subject) {
  return {text_field(subject.scene), number_field(subject.entities), to_string(subject.size)};
}

/// A table has no other place for where the builds part.
std::string note_on(const Change& change, const Comparison& comparison) {
  const auto found =
      std::ranges::find(comparison.divergences, change.subject, &Divergence::subject);
  if (!change.note.empty() || found == comparison.divergences.end() || !found->first_frame)
    return change.note;
  return fmt::format("the builds differ from frame {}", *found->first_frame);
}

std::string line(const Row& row) {
  return fmt::format("{}\n", fmt::join(row, ","));
}

}  // namespace

std::string run_csv(Summary summary) {
  std::map<Case, Metrics> ladders;
  for (LadderSummary& ladder : summary.ladders) ladders[ladder.subject] = std::move(ladder.metrics);
  std::set<std::string> names;
  for (CaseSummary& entry : summary.cases) {
    const Metrics& of_ladder = ladders[entry.subject.ladder()];
    entry.metrics.insert(of_ladder.begin(), of_ladder.end());
    for (const auto& [name, value] : entry.metrics) names.insert(name);
  }

  Row heading{"scene", "entities", "size", "rounds", "frames"};
  for (const std::string& name : names) heading.push_back(text_field(name));
  std::string csv = line(heading);
  for (const CaseSummary& entry : summary.cases) {
    Row row = case_row(entry.subject);
    row.insert(row.end(), {std::to_string(entry.rounds), std::to_string(entry.frames)});
    for (const std::string& name : names) {
      row.push_back(entry.metrics.contains(name) ? number_field(entry.metrics.at(name)) : "");
    }
    csv += line(row);
  }
  return csv;
}

std::string verdict_csv(const Comparison& comparison) {
  std::string csv =
      "scene,entities,size,scope,metric,verdict,base,head,change,low,high,rounds,budget,cause,"
      "note,doubts\n";
  std::string doubts = fmt::to_string(fmt::join(collect(comparison.doubts, describe_doubt), " | "));
  for (const Change& change : comparison.changes) {
    const auto bound = [&](double Interval::* end) {
      return change.delta_bounds ? number_field(change.relative(*change.delta_bounds.*end)) : "";
    };
    const bool is_scope = change.metric.is_scope();
    std::string budget = change.budget ? change.budget->describe_limit() : "";
    // A spreadsheet would take a sign for the start of a formula.
    if (change.budget && change.budget->is_relative())
      budget.replace(0, 1, std::string{spelling(change.budget->kind)} + ' ');

    Row row = case_row(change.subject);
    row.insert(row.end(),
               {text_field(is_scope ? change.metric.series : ""), text_field(change.metric.name()),
                spelling(change.verdict), number_field(change.base), number_field(change.head),
                number_field(change.relative(change.delta)), bound(&Interval::low),
                bound(&Interval::high), std::to_string(change.rounds), budget,
                text_field(change.causes.empty() ? "" : change.causes.front().scope),
                text_field(note_on(change, comparison)), text_field(std::exchange(doubts, ""))});
    csv += line(row);
  }
  return csv;
}

}  // namespace perfd
