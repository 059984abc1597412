#include "perfd/history/creep.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <ranges>
#include <tuple>

#include "perfd/verdict/budget_rule.hpp"

namespace perfd {
namespace {

constexpr std::size_t most_candidates = 3;
/// With this many results to go by, the worker halves what gaps are left.
constexpr std::size_t enough_results = 32;

/// What a check is held against.
struct Reference {
  std::string commit;
  Position position = 0;
  Point point;
};

struct Drift {
  const CheckLine* check;
  Reference from;
  Showing showing;
  double share_used;
};

/// The index of the first result that the check can have crept from.
std::size_t first_to_count(const BranchRecord& record, const CheckLine& check) {
  std::size_t first = record.last_up_to(record.baseline);
  for (const LandedAlert& one : record.alerts) {
    if (!one.has_fix() && one.alert.covers(check.key()))
      first = std::max(first, record.first_from(one.covers_to));
  }
  // A budget does not reach back to before it was written.
  const Budget& budget = check.budget();
  const auto is_it = [&](const Budget& other) {
    return other.metric == budget.metric && other.kind == budget.kind &&
           other.limit == budget.limit && covers_line(other, check.key().subject);
  };
  for (std::size_t result = record.results.size() - 1; result-- > first;) {
    const SharedConfig& config = record.results[result].config;
    if (config != record.results[result + 1].config && std::ranges::none_of(config->budgets, is_it))
      return result + 1;
  }
  return first;
}

/// The worst that a point may really be, as a number that is lower for better ones.
double upper_end(const Budget& budget, const Point& point) {
  return budget.direction() * point.steady + 2 * point.error;
}

std::optional<Reference> best_from(const BranchRecord& record, const CheckLine& check,
                                   std::size_t first, std::optional<Reference> best) {
  for (std::size_t result = first; result < record.results.size(); ++result) {
    const std::optional<Point> point = check.at(result);
    if (point &&
        (!best || upper_end(check.budget(), *point) < upper_end(check.budget(), best->point)))
      best = {record.results[result].hash, record.results[result].position, *point};
  }
  return best;
}

/// A comparison that has cleared the check since `best`, and so knows better than the history.
const BranchJob* clearance_of(const BranchRecord& record, const CheckLine& check,
                              const Reference& best, Position oldest) {
  for (const BranchJob& job : std::views::reverse(record.jobs)) {
    if (job.kind != JobKind::investigate || job.answer != Answer::clear || job.comparison == 0 ||
        job.base_at < oldest || job.head_at <= best.position)
      continue;
    if (job.inquiry.asks_about(check.key()) &&
        (job.inquiry.kind == AlertKind::creep || job.base == best.commit))
      return &job;
  }
  return nullptr;
}

/// The job's base, on the scale of its head's point.
std::optional<Reference> as_compared(const BranchRecord& record, const CheckLine& check,
                                     const BranchJob& job) {
  const std::vector<Change> changes = record.changes_of(job);
  const auto change = std::ranges::find(changes, check.key(), &Change::key);
  std::optional<Point> point = check.at(record.last_up_to(job.head_at));
  if (!point || change == changes.end() || !change->base) return std::nullopt;
  const double head = *change->base + change->delta;
  const double scale = head != 0 ? point->steady / head : 1;
  point->steady -= scale * change->delta;
  if (change->rounds > 0) point->error = std::hypot(point->error, scale * change->standard_error());
  return {{job.base, job.base_at, *point}};
}

const MeasuredCommit& first_with_points(const BranchRecord& record, std::size_t first) {
  while (first + 1 < record.results.size() && !has_points(record, first)) ++first;
  return record.results[first];
}

std::optional<Drift> drift_of(const BranchRecord& record, const CheckLine& check) {
  const std::size_t newest = record.results.size() - 1, first = first_to_count(record, check);
  const std::optional<Point> now = check.at(newest);
  if (!now || first >= newest) return std::nullopt;
  const Budget budget = check.budget().for_creep();
  const auto is_cleared = [&](const Reference& from) {
    return from.position == record.results[newest].position ||
           show_change(budget, from.point, *now) == Showing::within;
  };
  Reference from = best_from(record, check, first, std::nullopt).value();
  // What crept on an earlier machine is only to be had by a comparison.
  const MeasuredCommit& oldest = record.results[first];
  const bool is_from_elsewhere = first_with_points(record, first).position > oldest.position + 1;
  if (is_from_elsewhere) from = {oldest.hash, oldest.position};
  if (!is_from_elsewhere && is_cleared(from)) return std::nullopt;
  const BranchJob* job = clearance_of(record, check, from, oldest.position);
  if (job == nullptr && is_from_elsewhere) return {{&check, from, Showing::unclear, 0}};
  if (job != nullptr) {
    // The other checks of its inquiry were only measured, not vouched for.
    const bool has_passed =
        job->inquiry.kind != AlertKind::creep || job->inquiry.checks.front() == check.key();
    if (has_passed && job->head_at >= record.results[newest].position) return std::nullopt;
    from =
        best_from(record, check, record.first_from(job->head_at), as_compared(record, check, *job))
            .value();
    if (is_cleared(from)) return std::nullopt;
  }
  return {{&check, from, show_change(budget, from.point, *now),
           allowance_of(budget, from.point.steady).share_used_by(now->steady)}};
}

/// What a step added to a check. It is named by the index of its later result.
struct Addition {
  std::size_t step;
  double amount, error;
};

/// Largest first.
std::vector<Addition> additions_since(const BranchRecord& record, const Drift& drift) {
  const CheckLine& check = *drift.check;
  std::vector<Addition> additions;
  for (std::size_t step = record.first_from(drift.from.position) + 1; step < record.results.size();
       ++step) {
    const std::optional<Point> before = check.at(step - 1), after = check.at(step);
    if (!before || !after) continue;
    additions.push_back({step, check.budget().direction() * (after->steady - before->steady),
                         std::hypot(before->error, after->error)});
  }
  // A regression that has been fixed answers only for what its fix has left.
  for (const LandedAlert& one : record.alerts) {
    const auto fault = std::ranges::find(additions, record.first_from(one.landed), &Addition::step);
    const auto fix = std::ranges::find(additions, record.first_from(one.fixed_at), &Addition::step);
    if (one.alert.kind != AlertKind::regression || !one.alert.covers(check.key()) ||
        fault == additions.end() || fix == additions.end() || fix->amount >= 0)
      continue;
    const double undone = std::clamp(fault->amount, 0.0, -fix->amount);
    fault->amount -= undone;
    fix->amount += undone;
  }
  std::ranges::stable_sort(additions, std::greater{}, &Addition::amount);
  return additions;
}

void name_candidates(CreepSuspicion& suspicion, const BranchRecord& record, const Drift& drift) {
  const std::vector<Addition> additions = additions_since(record, drift);
  std::vector<Span>& candidates = suspicion.inquiry.candidates;
  for (const auto& [step, amount, error] : additions | std::views::take(most_candidates)) {
    const Addition& largest = additions.front();
    if (!candidates.empty() && largest.amount - amount >= 2 * std::hypot(error, largest.error))
      break;
    const MeasuredCommit &before = record.results[step - 1], &after = record.results[step];
    candidates.push_back({before.hash, after.hash});
    if (suspicion.to_measure == nullptr && additions.size() < enough_results &&
        drift.showing == Showing::over)
      suspicion.to_measure = record.untried_midway(before.position, after.position);
  }
  const MeasuredCommit& seen = first_with_points(record, record.first_from(drift.from.position));
  if (seen.position > drift.from.position) candidates.push_back({drift.from.commit, seen.hash});
  if (candidates.empty()) candidates = {{drift.from.commit, record.results.back().hash}};
}

}  // namespace

std::optional<CreepSuspicion> find_creep(const BranchRecord& record) {
  const std::vector<CheckLine> checks = check_lines(record, record.results.back().config->budgets);
  std::vector<Drift> drifts;
  for (const CheckLine& check : checks) {
    if (std::optional<Drift> drift = drift_of(record, check)) drifts.push_back(std::move(*drift));
  }
  if (drifts.empty()) return std::nullopt;
  std::ranges::stable_sort(drifts, std::greater{}, [](const Drift& drift) {
    return std::pair{drift.showing, drift.share_used};
  });

  const Drift& worst = drifts.front();
  CreepSuspicion suspicion{
      worst.from.commit, worst.from.position, worst.showing, {.kind = AlertKind::creep}};
  for (const Drift& drift : drifts) {
    // The others come next, from their own best.
    if (first_to_count(record, *drift.check) <= record.first_from(worst.from.position))
      suspicion.inquiry.checks.push_back(drift.check->key());
  }
  name_candidates(suspicion, record, worst);
  return suspicion;
}

}  // namespace perfd
