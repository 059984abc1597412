#include "perfd/explain/compare.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <tuple>

#include <fmt/format.h>

#include "perfd/explain/capacity.hpp"
#include "perfd/explain/causes.hpp"
#include "perfd/explain/cost.hpp"
#include "perfd/explain/divergences.hpp"
#include "perfd/explain/doubts.hpp"
#include "perfd/explain/hitches.hpp"
#include "perfd/model/summary.hpp"
#include "perfd/support/error.hpp"
#include "perfd/verdict/difference.hpp"
#include "perfd/verdict/judge.hpp"
#include "perfd/verdict/remarks.hpp"

namespace perfd {
namespace {

/// The cases and channels that `run` has and `other` lacks.
std::vector<std::string> only_in(const Run& run, const Run& other) {
  std::vector<std::string> found;
  std::set<std::string> channels;
  for (const auto& [subject, record] : run.cases) {
    const auto counterpart = other.cases.find(subject);
    if (counterpart == other.cases.end()) {
      found.push_back(to_string(subject));
      continue;
    }
    for (const auto& [channel, frames] : record.any_round().channels) {
      // Older runs lack the driver's own channel, which is no change in the game.
      if (channel != cpu_channel && !counterpart->second.any_round().channels.contains(channel))
        channels.insert(channel);
    }
  }
  for (const std::string& channel : channels) found.push_back("channel " + channel);
  return found;
}

std::vector<std::string> warnings_of_pair(const Run& base, const Run& head) {
  std::vector<std::string> warnings = warnings_of(head);
  for (const std::string& warning : warnings_of(base)) {
    if (std::ranges::find(warnings, warning) == warnings.end()) {
      warnings.push_back("in the base, " + warning);
    }
  }
  const auto differ = [&](std::string_view what, const auto& before, const auto& after) {
    if (before == after) return;
    warnings.push_back(fmt::format("the runs differ in {}: {} and {}", what, before, after));
  };
  differ("project", base.project, head.project);
  differ("machine", '"' + describe_machine(base) + '"', '"' + describe_machine(head) + '"');
  const auto source = [](const Run& run) {
    return run.imported ? run.imported->tool + "'s " + run.imported->column : "perfd's frame_ms";
  };
  differ("what they timed", source(base), source(head));
  differ("frames", base.settings.frames, head.settings.frames);
  differ("warm-up frames", base.settings.warmup_frames, head.settings.warmup_frames);
  differ("seed", base.settings.seed, head.settings.seed);
  differ("params", base.settings.params, head.settings.params);
  if (base.settings.env != head.settings.env) warnings.emplace_back("the runs differ in env");
  return warnings;
}

/// A budget for another suite is no error, but nobody should take it for met.
void warn_of_idle_budgets(Comparison& comparison, std::span<const Budget> budgets) {
  std::set<std::string> idle;
  for (const Budget& budget : budgets) idle.insert(budget.origin);
  for (const Change& change : comparison.changes) idle.erase(change.budget->origin);
  if (idle.empty()) return;
  comparison.warnings.push_back(fmt::format(
      "not applied, for want of a matching case: the budgets at {}", fmt::join(idle, ", ")));
}

void check_coverage(Comparison& comparison, const Run& base, const Run& head,
                    std::span<const Budget> budgets) {
  if (comparison.verdict != Verdict::fail && common_cases(base, head).empty()) {
    const auto example = [](const Run& run) {
      return run.cases.empty() ? "none" : to_string(run.cases.begin()->first);
    };
    throw Error{"the runs have no case in common: the base has {}, the head {}", example(base),
                example(head)};
  }
  if (budgets.empty()) {
    comparison.warnings.emplace_back("there are no budgets, so nothing can fail");
  } else if (comparison.changes.empty()) {
    throw Error{"no budget in perf.toml matches a case of these runs, such as {}",
                to_string(head.cases.begin()->first)};
  }
  warn_of_idle_budgets(comparison, budgets);
  for (const Budget& budget : budgets) {
    if (budget.kind != Budget::Kind::max_increase || !budget.metric.is_counter() ||
        !is_named_like_a_frame_rate(budget.metric.series))
      continue;
    comparison.warnings.push_back(
        fmt::format("{0}: `max_increase` passes any fall in {1}; set better = \"higher\" in "
                    "[channels.{1}], and use `max_decrease`",
                    budget.origin, budget.metric.series));
  }
}

std::optional<Change::Tail> recurring_tail(const Run& base, const Run& head, const Change& change) {
  const Metric& metric = change.metric;
  if (!metric.is_of_frames() || !metric.is_in_ms() || metric.statistic < Statistic::p95 ||
      !change.base || !change.head) {
    return std::nullopt;
  }
  const auto medians = [&](const Run& run) {
    return median_frames(run.cases.at(change.subject).preferring(change.pace), metric);
  };
  const std::optional<Series> before = medians(base);
  const std::optional<Series> after = medians(head);
  if (!before || !after) return std::nullopt;
  return {{compute(metric.statistic, *before), compute(metric.statistic, *after)}};
}

void explain(Comparison& comparison, const Run& base, const Run& head) {
  // Scopes would be blamed for the other work.
  std::set<Case> parted;
  for (const Change& change : comparison.changes) {
    if (change.other_work) parted.insert(change.subject);
  }
  for (Change& change : comparison.changes) {
    if ((change.moved || change.verdict == Verdict::fail) && !parted.contains(change.subject))
      change.causes = find_causes(base, head, change);
    change.recurring_tail = recurring_tail(base, head, change);
  }
  const Pace pace = pace_for_ratios(base, head, Metric::frame_ms(Statistic::max));
  for (const Case& subject : common_cases(base, head)) {
    const auto hitches = [&](const Run& run) {
      return find_hitches(run.cases.at(subject).preferring(pace));
    };
    std::optional<Hitches> before = hitches(base);
    std::optional<Hitches> after = hitches(head);
    if (before && after) comparison.hitches[subject] = {std::move(*before), std::move(*after)};
  }
  comparison.divergences = find_divergences(base, head);
  comparison.capacities = find_capacities(base, head, comparison.changes);
  comparison.costs = split_costs(base, head);
  for (const CostSplit& split : comparison.costs) {
    if (!split.head.superlinear || split.base.superlinear) continue;
    comparison.warnings.push_back(fmt::format(
        "{} of {} has turned superlinear: each entity now costs more, the more there are",
        split.metric.name(), split.scene));
  }
}

/// Failures, then what is undecided, then what moved, then all the rest. Within each, losses that
/// matter come before gains, and the largest first.
auto rank_of(const Change& change) {
  const bool stands_out = change.moved || change.verdict != Verdict::pass;
  const bool is_ignored = change.budget && std::abs(change.delta) < change.budget->ignore_below_ms;
  // What vanished, or grew from nothing, has no percentage and comes before any that has.
  const double size = std::abs(change.relative(change.delta).value_or(HUGE_VAL));
  return std::tuple{-static_cast<int>(change.verdict),
                    !stands_out,
                    stands_out && change.head && (change.is_gain() || is_ignored),
                    stands_out ? -size : 0,
                    change.subject,
                    change.metric};
}

}  // namespace

Comparison compare(const Run& base, const Run& head, std::span<const Budget> budgets) {
  Comparison comparison{.paired = are_paired(base, head),
                        .changes = judge(base, head, budgets),
                        .added = only_in(head, base),
                        .removed = only_in(base, head),
                        .warnings = warnings_of_pair(base, head)};
  comparison.verdict = worst_of(comparison.changes);
  // What one shard lacks, another may have.
  if (!head.shard.is_part()) check_coverage(comparison, base, head, budgets);

  comparison.doubts = find_doubts(base, head, budgets, comparison.changes);
  std::ranges::move(remarks_on(base, head, comparison.changes),
                    std::back_inserter(comparison.changes));
  ignore_small_changes(comparison.changes, budgets);
  explain(comparison, base, head);
  std::ranges::stable_sort(comparison.changes, {}, rank_of);
  return comparison;
}

}  // namespace perfd
