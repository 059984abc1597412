#include "perfd/report/phrases.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include <fmt/format.h>

#include "perfd/report/numbers.hpp"
#include "perfd/report/profile_text.hpp"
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
  if (change.moved) return change.is_gain() ? "better" : "worse";
  return change.same ? "same" : "unclear";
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
  if (!allowance_of(*change.budget, change.base)
           .is_broken_by(*change.base + bounds->end(direction) + direction * change.drift) &&
      change.allowed < allowed) {
    return fmt::format("{} on one core, where it must be under {} to fit the shorter frame on all",
                       range, in_terms_of_base(change, direction * *change.allowed));
  }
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

/// Its interval is the one that is very sure, and so can reach inside the budget that it broke.
std::string why_it_fails_all_the_same(const Change& change) {
  if (change.verdict != Verdict::fail || !change.budget->is_relative() || !change.delta_bounds)
    return "";
  const double best = change.delta_bounds->end(-change.budget->direction());
  Budget as_shown = *change.budget;
  as_shown.ignore_below_ms = 0;
  if (allowance_of(as_shown, change.base).is_broken_by(*change.base + best)) return "";
  return "surely past half the budget, and 90% sure to be past all of it";
}

std::string reason_for(const Change& change) {
  // Its note is too long for a table.
  if (change.other_work)
    return fmt::format("different work from frame {}", change.other_work->from_frame);
  std::vector<std::string> parts{
      change.note.empty() && !change.causes.empty() ? describe_cause(change.causes[0])
                                                    : change.note,
      why_it_fails_all_the_same(change), change.overrules_one_core ? "on all cores" : ""};
  std::erase(parts, "");
  return fmt::to_string(fmt::join(parts, "; "));
}

bool is_typical_frame(const Change& change) {
  return change.metric.is_channel() && change.metric.series == "frame_ms" &&
         change.metric.statistic <= Statistic::mean;
}

double size_of(const Change* change) {
  return change != nullptr ? std::abs(change->relative(change->delta).value_or(0)) : 0;
}

/// Of the median frame or, if that moved nowhere that way, the mean. Null if neither did.
const Change* largest_move(const Comparison& comparison, bool is_gain) {
  const Change* largest = nullptr;
  for (const Change& change : comparison.changes) {
    if (!change.moved || !is_typical_frame(change) || change.is_gain() != is_gain) continue;
    if (largest == nullptr || std::pair{largest->metric.statistic, size_of(&change)} >
                                  std::pair{change.metric.statistic, size_of(largest)})
      largest = &change;
  }
  return largest;
}

std::string where_and_what(const Change& change) {
  return fmt::format("{}, {} {}", to_string(change.subject), change.metric.label(),
                     what_happened(change));
}

std::string state_of_budgets(const Comparison& comparison) {
  if (count_budgets(comparison, Verdict::pass) == 0) return std::string{no_budget_applies};
  const auto inherited = std::ranges::find(comparison.changes, inherited_note, &Change::note);
  if (inherited == comparison.changes.end()) return "No budget is broken";
  return fmt::format("No budget is newly broken ({} in {} was past its limit already)",
                     inherited->metric.label(), to_string(inherited->subject));
}

std::string headline_of_pass(const Comparison& comparison) {
  const Change* gain = largest_move(comparison, true);
  const Change* loss = largest_move(comparison, false);
  std::string text;
  if (size_of(gain) > size_of(loss)) text = fmt::format("In {}. ", where_and_what(*gain));
  text += state_of_budgets(comparison);
  if (loss != nullptr) text += ", though in " + where_and_what(*loss);
  if (!comparison.divergences.empty()) text += ", but the two builds did not do the same work";
  return text + '.';
}

std::string range_of(const std::set<std::size_t>& rounds) {
  return (rounds.size() > 1 ? fmt::format("{} to ", *rounds.begin()) : "") +
         counted(*rounds.rbegin(), "round");
}

/// The most that a frame may have lost on all cores, where one core has passed it.
std::string blind_spot_of(const Comparison& comparison) {
  // With no cores to spare, there is no such bound.
  if (comparison.verdict != Verdict::pass ||
      std::ranges::count(comparison.doubts, "no_spare_cores", &Doubt::kind) > 0)
    return "";
  double most = 0;
  for (const Change& change : comparison.changes) {
    if (change.on_all_cores && is_typical_frame(change))
      most = std::max(most, change.on_all_cores->high);
  }
  return most < 0.01 ? "" : fmt::format(", where a loss of up to {:.0f}% could hide", 100 * most);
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
  std::map<Pace, std::set<std::size_t>> rounds;
  // A head that has lost its only scene played nothing.
  for (const auto& [subject, record] :
       (report.head.cases.empty() ? report.base : report.head).cases) {
    for (const Pace pace : all_paces) {
      if (!record.at(pace).empty()) rounds[pace].insert(record.at(pace).size());
    }
  }
  std::string sides =
      fmt::format("base {}, head {}", describe_run(report.base), describe_run(report.head));
  if (const Shard shard = report.head.shard; shard.of > 1) {
    sides += shard.is_part() ? fmt::format("; only shard {}/{}", shard.number, shard.of)
                             : fmt::format("; {} shards", shard.of);
  }
  if (rounds.empty()) return sides + ", which has no cases";
  const bool paired = report.comparison.paired;
  if (!paired || (rounds.size() == 1 && rounds.contains(Pace::alone))) {
    return fmt::format("{}; measured {}, {}", sides, paired ? "in alternating rounds" : "apart",
                       range_of(rounds.begin()->second));
  }
  std::vector<std::string> parts;
  if (rounds.contains(Pace::one_core))
    parts.push_back(range_of(rounds[Pace::one_core]) + " on one core");
  if (rounds.contains(Pace::lockstep)) {
    parts.push_back(range_of(rounds[Pace::lockstep]) + " on all cores" +
                    blind_spot_of(report.comparison));
  }
  return fmt::format("{}; measured in lockstep, {}", sides, fmt::join(parts, " and "));
}

std::vector<std::string> describe_columns(const Change& change) {
  const auto value = [](std::optional<double> side) { return side ? format_number(*side) : "-"; };
  return {describe_outcome(change),  to_string(change.subject),
          change.metric.label(),     value(change.base),
          value(change.head),        describe_amount(change),
          describe_interval(change), change.budget ? change.budget->describe_limit() : "",
          reason_for(change)};
}

std::string sentence(const Change& change) {
  std::string text = "In " + where_and_what(change);
  if (change.overrules_one_core) text += " on all cores";
  if (change.budget) text += " against a budget of " + change.budget->describe_limit();
  // An estimate that is harmless is not what keeps the check from passing.
  if (change.verdict == Verdict::inconclusive && change.budget->is_relative() && change.head &&
      (change.is_gain() || std::abs(change.delta) < change.budget->ignore_below_ms)) {
    text = fmt::format("In {}, {} is not shown to be within its budget of {}",
                       to_string(change.subject), change.metric.label(),
                       change.budget->describe_limit());
  }
  if (!change.note.empty()) text += "; " + change.note;
  if (change.verdict == Verdict::inconclusive && change.note.empty()) text += "; " + doubt(change);
  if (const std::string place = where_to_look(change);
      change.verdict == Verdict::fail && !place.empty())
    text += "; look at " + place;
  return text + '.';
}

std::string headline(const Comparison& comparison) {
  return comparison.verdict == Verdict::pass ? headline_of_pass(comparison)
                                             : sentence(comparison.changes.front());
}

std::string describe_doubt(const Doubt& doubt) {
  return fmt::format("{} ({})", doubt.message, doubt.kind);
}

std::vector<std::string> warnings_beside(std::vector<std::string> warnings,
                                         std::span<const Doubt> doubts) {
  for (const Doubt& doubt : doubts) {
    const std::string lead = doubt.message.substr(0, doubt.message.find(':'));
    std::erase_if(warnings, [&](const auto& one) { return one.find(lead) != std::string::npos; });
  }
  return warnings;
}

std::string tally(const Comparison& comparison) {
  return fmt::format("Budget checks: {} failed, {} inconclusive, {} passed.",
                     count_budgets(comparison, Verdict::fail),
                     count_budgets(comparison, Verdict::inconclusive),
                     count_budgets(comparison, Verdict::pass));
}

const Change* leading_change(const Comparison& comparison) {
  if (comparison.verdict == Verdict::fail) return &comparison.changes.front();
  const Change* gain = largest_move(comparison, true);
  const Change* loss = largest_move(comparison, false);
  if (comparison.verdict == Verdict::pass && size_of(gain) > size_of(loss)) return gain;
  if (loss != nullptr) return loss;
  const auto tail = std::ranges::find_if(comparison.changes, [&](const Change& change) {
    return change.moved && change.metric.is_channel() && change.metric.series == "frame_ms" &&
           (comparison.verdict == Verdict::pass || !change.is_gain());
  });
  return tail != comparison.changes.end() ? &*tail : nullptr;
}

bool is_moot(const Change& change, const Comparison& comparison) {
  return comparison.verdict == Verdict::fail && change.verdict == Verdict::inconclusive &&
         change.looks_harmless();
}

std::vector<const Change*> notable_changes(const Comparison& comparison) {
  std::vector<const Change*> notable;
  std::set<std::tuple<Case, const MetricKind*, std::string>> shown;
  std::set<std::pair<Case, bool>> frames_moved;
  for (const Change& change : comparison.changes) {
    if (change.moved && is_typical_frame(change))
      frames_moved.emplace(change.subject, change.is_gain());
  }
  for (const Change& change : comparison.changes) {
    const bool needs_attention =
        (change.verdict != Verdict::pass || !change.note.empty()) && !is_moot(change, comparison);
    const bool is_echo = change.metric.series == cpu_channel &&
                         frames_moved.contains({change.subject, change.is_gain()});
    if (!needs_attention && (!change.moved || is_echo)) continue;
    const bool is_new =
        shown.emplace(change.subject, change.metric.kind, change.metric.series).second;
    if (needs_attention || is_new) notable.push_back(&change);
  }
  return notable;
}

}  // namespace perfd
