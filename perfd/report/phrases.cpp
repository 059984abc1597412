#include "perfd/report/phrases.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include <fmt/format.h>

#include "perfd/report/numbers.hpp"
#include "perfd/support/text.hpp"
#include "perfd/verdict/budget_rule.hpp"

namespace perfd {
namespace {

std::string with_unit(double value, const Metric& metric) {
  return format_number(value) + (metric.quantity.unit.empty() ? "" : " " + metric.quantity.unit);
}

std::string in_terms_of_base(const Change& change, double amount) {
  const std::optional<double> fraction = change.relative(amount);
  return fraction && *change.base != 0 ? format_change(*fraction) : format_delta(amount);
}

bool is_bounded(const std::optional<Interval>& bounds) {
  return bounds && std::isfinite(bounds->low) && std::isfinite(bounds->high);
}

std::string describe_amount(const Change& change) {
  return change.base && change.head ? in_terms_of_base(change, change.delta) : "";
}

std::string describe_interval(const Change& change) {
  if (change.exact) return "exact";
  if (is_bounded(change.head_bounds)) {
    return fmt::format("{} to {}", format_number(change.head_bounds->low),
                       format_number(change.head_bounds->high));
  }
  if (!is_bounded(change.delta_bounds)) return "";
  return fmt::format("{} to {}", in_terms_of_base(change, change.delta_bounds->low),
                     in_terms_of_base(change, change.delta_bounds->high));
}

std::string describe_outcome(const Change& change) {
  if (change.budget) return spelling(change.verdict);
  if (!change.moved) return "same";
  return (change.delta > 0) == (change.metric.quantity.better == Better::higher) ? "better"
                                                                                 : "worse";
}

std::string what_happened(const Change& change) {
  if (!change.head) return "cannot be measured";
  const std::string head = with_unit(*change.head, change.metric);
  if (!change.base || change.metric.is_sameness()) return "is " + head;
  const std::string base = format_number(*change.base);
  if (change.budget && !change.budget->is_relative()) {
    return fmt::format("is {} (was {})", head, base);
  }
  return fmt::format("went from {} to {} ({})", base, head, describe_amount(change));
}

/// Why an inconclusive change is so, and what could have been seen.
std::string doubt(const Change& change) {
  const std::optional<Interval>& bounds =
      change.head_bounds ? change.head_bounds : change.delta_bounds;
  const std::string rounds = counted(change.rounds, "round");
  if (!is_bounded(bounds)) return rounds + " cannot tell";
  if (bounds->low == bounds->high) return rounds + " cannot show that the value always repeats";
  std::string range =
      fmt::format("after {} it may be anywhere from {}", rounds, describe_interval(change));
  if (change.drift > 0) {
    range += fmt::format(", the machine alone may have moved it by {} between runs made apart",
                         with_unit(change.drift, change.metric));
  }
  if (!change.budget->is_relative()) return range;
  const double direction = change.budget->direction();
  const double allowed = allowance_of(*change.budget, change.base).change();
  const double margin = direction > 0 ? change.delta - bounds->low : bounds->high - change.delta;
  const double visible = std::max(allowed, allowed / 2 + margin) + change.drift;
  return fmt::format("{}, and only a {} past {} could have failed", range,
                     direction > 0 ? "rise" : "fall",
                     in_terms_of_base(change, direction * visible));
}

std::size_t count_budgets(const Comparison& comparison, Verdict verdict) {
  return std::ranges::count_if(comparison.changes, [&](const Change& change) {
    return change.budget && change.verdict == verdict;
  });
}

}  // namespace

std::string describe_cause(const Cause& cause) {
  return fmt::format("{} {} ms", cause.scope, format_delta(cause.delta_ms));
}

std::string describe_run(const Run& run) {
  std::vector<std::string> parts;
  if (!run.label.empty()) parts.push_back('"' + run.label + '"');
  if (!run.commit.empty()) parts.push_back(short_hash(run.commit));
  if (run.dirty) parts.emplace_back("with uncommitted changes");
  return parts.empty() ? "(no commit)" : fmt::to_string(fmt::join(parts, " "));
}

std::string describe_sides(const Report& report) {
  std::set<std::size_t> rounds;
  bool lockstep = false;
  // A head that has lost its only scene played nothing.
  for (const auto& [subject, record] :
       (report.head.cases.empty() ? report.base : report.head).cases) {
    rounds.insert(record.preferring(Pace::lockstep).size());
    lockstep |= !record.lockstep.empty();
  }
  std::string sides =
      fmt::format("base {}, head {}", describe_run(report.base), describe_run(report.head));
  if (const Shard shard = report.head.shard; shard.of > 1) {
    sides += shard.is_part() ? fmt::format("; only shard {}/{}", shard.number, shard.of)
                             : fmt::format("; {} shards", shard.of);
  }
  if (rounds.empty()) return sides + ", which has no cases";
  const char* how = lockstep ? "in lockstep" : "in alternating rounds";
  return fmt::format("{}; measured {}, {}{}", sides, report.comparison.paired ? how : "apart",
                     rounds.size() > 1 ? fmt::format("{} to ", *rounds.begin()) : "",
                     counted(*rounds.rbegin(), "round"));
}

std::vector<std::string> describe_columns(const Change& change) {
  const auto value = [](std::optional<double> side) { return side ? format_number(*side) : "-"; };
  return {describe_outcome(change),
          to_string(change.subject),
          change.metric.label(),
          value(change.base),
          value(change.head),
          describe_amount(change),
          describe_interval(change),
          change.budget ? change.budget->describe_limit() : "",
          change.note.empty() && !change.causes.empty() ? describe_cause(change.causes[0])
                                                        : change.note};
}

std::string sentence(const Change& change) {
  std::string text = fmt::format("In {}, {} {}", to_string(change.subject), change.metric.label(),
                                 what_happened(change));
  if (change.budget) text += " against a budget of " + change.budget->describe_limit();
  if (!change.note.empty()) text += "; " + change.note;
  if (change.verdict == Verdict::inconclusive && change.note.empty()) text += "; " + doubt(change);
  if (change.verdict == Verdict::fail && !change.causes.empty()) {
    const Cause& cause = change.causes.front();
    text += fmt::format("; look at {} ({} ms)", cause.scope, format_delta(cause.delta_ms));
  }
  return text + '.';
}

std::string headline(const Comparison& comparison) {
  if (comparison.verdict != Verdict::pass) return sentence(comparison.changes.front());
  return fmt::format(
      "{}{}.",
      count_budgets(comparison, Verdict::pass) > 0 ? "No budget is broken" : "No budget applies",
      comparison.divergences.empty() ? "" : ", but the two builds did not do the same work");
}

std::string tally(const Comparison& comparison) {
  return fmt::format("Budget checks: {} failed, {} inconclusive, {} passed.",
                     count_budgets(comparison, Verdict::fail),
                     count_budgets(comparison, Verdict::inconclusive),
                     count_budgets(comparison, Verdict::pass));
}

const Change* leading_change(const Comparison& comparison) {
  const auto found = std::ranges::find_if(comparison.changes, [](const Change& change) {
    const Metric& metric = change.metric;
    return change.verdict == Verdict::fail ||
           (change.moved && metric.is_channel() && metric.series == "frame_ms");
  });
  return found != comparison.changes.end() ? &*found : nullptr;
}

std::vector<const Change*> notable_changes(const Comparison& comparison) {
  std::vector<const Change*> notable;
  std::set<std::tuple<Case, const MetricKind*, std::string>> shown;
  for (const Change& change : comparison.changes) {
    const bool needs_attention = change.verdict != Verdict::pass || !change.note.empty();
    if (!needs_attention && !change.moved) continue;
    const bool is_new =
        shown.emplace(change.subject, change.metric.kind, change.metric.series).second;
    if (needs_attention || is_new) notable.push_back(&change);
  }
  return notable;
}

}  // namespace perfd
