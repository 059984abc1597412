#include "perfd/history/fixes.hpp"

#include <algorithm>
#include <map>

#include "perfd/history/broken_line.hpp"
#include "perfd/history/retries.hpp"
#include "perfd/support/collect.hpp"

namespace perfd {
namespace {

/// What the alert's verifications on this branch have said.
struct Verifications {
  Verifications(const BranchRecord& record, const LandedAlert& landed) {
    // A commit that cannot be judged must not hold up a later fix. A cancellation says nothing.
    constexpr int most_tries = 3;
    std::map<Position, int> tries;
    for (const BranchJob& job : record.jobs) {
      if (job.kind != JobKind::verify || job.alert != landed.alert.id ||
          job.head_at <= landed.covers_to ||
          (job.state != JobState::done && job.state != JobState::failed))
        continue;
      if (job.answer == Answer::clear && fixed_by.empty()) fixed_by = job.head;
      if (job.answer == Answer::found || ++tries[job.head_at] == most_tries) {
        last_denied = std::max(last_denied, job.head_at);
        ++denials;
      }
    }
  }

  /// Where the comparison keeps disagreeing with the history, it is asked ever more rarely.
  Position next_due() const {
    constexpr int most_doublings = 4;
    return denials == 0 ? 0 : last_denied + (Position{1} << std::min(denials - 1, most_doublings));
  }

  std::string fixed_by;
  Position last_denied = nowhere;
  int denials = 0;
};

/// Among the commits just before a result.
const UnmeasuredCommit* possible_fix_before(const BranchRecord& record, const LandedAlert& landed,
                                            std::size_t result) {
  const Position after =
      std::max(landed.covers_to, result > 0 ? record.results[result - 1].position : nowhere);
  const Position before = record.results[result].position;
  if (const UnmeasuredCommit* skipped = record.untried_midway(after, before)) return skipped;
  const auto failed = record.unmeasured_between(after, before);
  // One failure may have been the machine's.
  const bool has_failed_once =
      !failed.empty() && failures_to_measure(record, failed.back().hash).size() == 1;
  return has_failed_once ? &failed.back() : nullptr;
}

/// To tell whose fix a gain is, the history must show what each regression of its checks cost.
const UnmeasuredCommit* unknown_level(const BranchRecord& record, const LandedAlert& landed) {
  for (const LandedAlert& other : record.alerts) {
    const auto is_shared = [&](const Change& change) { return other.alert.covers(change.key()); };
    if (&other == &landed || other.has_fix() ||
        std::ranges::none_of(landed.alert.changes, is_shared))
      continue;
    for (const Position good : {landed.good_at, other.good_at}) {
      if (const UnmeasuredCommit* commit = record.untried_midway(good - 1, good + 1)) return commit;
    }
  }
  return nullptr;
}

FixSearch look_for_working_commit(const BranchRecord& record, const LandedAlert& landed) {
  const std::size_t result = record.first_from(landed.landed);
  if (result == record.results.size()) return {};
  if (const UnmeasuredCommit* earlier = possible_fix_before(record, landed, result))
    return {.to_measure = earlier};
  return {.fixed_by = record.results[result].hash};
}

}  // namespace

FixSearch look_for_fix(const BranchRecord& record, const LandedAlert& landed, Position known_to) {
  if (landed.alert.kind == AlertKind::broken) return look_for_working_commit(record, landed);
  const Verifications past{record, landed};
  if (!past.fixed_by.empty() || record.results.empty()) return {.fixed_by = past.fixed_by};

  const auto lines = collect(landed.alert.changes, [&](const Change& broken) {
    return BrokenLine{record, landed, broken};
  });
  // The main branch looks among the commits that it shares with this one.
  const Position shared = landed.is_own ? nowhere : record.baseline;
  const Position after = std::max({landed.covers_to, past.last_denied, shared});
  for (std::size_t result = record.first_from(after + 1); result < record.results.size();
       ++result) {
    const auto in_all = [&](auto test) {
      return std::ranges::all_of(lines,
                                 [&](const BrokenLine& line) { return (line.*test)(result); });
    };
    const auto has_improved = [&](const BrokenLine& line) {
      return line.has_improved(record.last_up_to(past.last_denied), result);
    };
    const bool is_as_good = in_all(&BrokenLine::may_be_fixed_in);
    // Until then, the gain may belong to a regression that has no alert yet.
    const bool is_taken_back =
        record.results[result].position <= known_to && in_all(&BrokenLine::is_taken_back_in);
    const bool is_due = record.results[result].position >= past.next_due() ||
                        std::ranges::any_of(lines, has_improved);
    if (!is_taken_back && !(is_as_good && is_due)) continue;
    if (const UnmeasuredCommit* earlier = possible_fix_before(record, landed, result))
      return {.to_measure = earlier};
    if (const UnmeasuredCommit* good = unknown_level(record, landed)) return {.to_measure = good};
    const auto is_later_fault = [&](const LandedAlert& one) {
      return one.alert.id != landed.alert.id && one.landed >= landed.landed &&
             one.landed < record.results[result].position && !one.has_fix();
    };
    const bool is_hidden =
        is_taken_back && (!is_as_good || std::ranges::any_of(record.alerts, is_later_fault));
    return {.to_verify = Span{is_hidden ? record.results[result - 1].hash : landed.good,
                              record.results[result].hash}};
  }
  return {};
}

}  // namespace perfd
