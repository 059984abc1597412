#include "perfd/driver/parted_builds.hpp"

#include <algorithm>
#include <ranges>
#include <set>

#include "perfd/driver/parting.hpp"
#include "perfd/explain/divergences.hpp"
#include "perfd/support/error.hpp"
#include "perfd/verdict/judge.hpp"
#include "perfd/verdict/other_work.hpp"

namespace perfd {
namespace {

/// Of the partings that no verdict needs. Further ones would most likely say the same.
constexpr std::size_t most_remarks = 8;

/// Whether the same frame of each build's play would mean the same.
bool can_be_aligned(const MeasuredBuild& base, const MeasuredBuild& head, const Case& subject) {
  const CaseRecord &before = base.run.cases.at(subject), &after = head.run.cases.at(subject);
  return base.run.wrapped == head.run.wrapped && before.is_deterministic() &&
         after.is_deterministic() &&
         before.any_round().state_hash.empty() == after.any_round().state_hash.empty() &&
         skipped_frames(base.build, subject.scene) == skipped_frames(head.build, subject.scene);
}

/// It is the only test that a game with no hash repeats.
bool ends_as_measured(const Sighting& last, const CaseRecord& record) {
  return last.is_like(
      {.hash = record.any_round().state_hash, .picture = last.hash.empty() ? record.picture : ""});
}

bool locate_parting(const MeasuredBuild& base, const MeasuredBuild& head, const Case& subject,
                    const Suite& suite, const Testbed& testbed, Clock::time_point deadline) {
  testbed.monitor.report({"finding where the builds part", to_string(subject)});
  try {
    const PartingFinder finder{base.build, subject, suite.settings, testbed, deadline};
    if (!ends_as_measured(finder.reference().back(), base.run.cases.at(subject))) return false;
    auto parted = finder.find({head.build}, PartingFinder::Passing::is_forgiven);
    if (!parted || !parted->is_exact()) return false;
    if (suite.pictures) finder.complete(*parted);
    for (const auto& [run, seen] :
         {std::pair{&base.run, &parted->reference}, {&head.run, &parted->other}}) {
      run->cases.at(subject).parting = {seen->frame, finder.measured_from(),
                                        suite.pictures ? seen->picture : ""};
    }
    return true;
  } catch (const Cancelled&) {
    throw;
  } catch (const Error&) {
    // The measured rounds went well, and their verdict can do without this.
    return false;
  }
}

/// Those of a wrapped game whose verdict a parting could change.
std::set<Case> cases_at_stake(const Run& base, const Run& head, const Plan& plan) {
  std::set<Case> cases;
  if (!base.wrapped) return cases;
  for (const Change& change : judge(base, head, plan.config.budgets)) {
    // A search for culprits has no use for gains.
    if (may_rest_on_other_work(change) && !(plan.counts_other_work && change.is_gain()))
      cases.insert(change.cases.begin(), change.cases.end());
  }
  return cases;
}

}  // namespace

bool locate_partings(const MeasuredBuild& base, const MeasuredBuild& head, const Plan& plan,
                     const Testbed& testbed, Seconds verdict_time) {
  const Clock::time_point for_a_verdict = deadline_in(std::max(2 * verdict_time, Seconds{30}));
  if (plan.counts_other_work && !base.run.wrapped) return false;
  std::vector<Divergence> divergences = find_divergences(base.run, head.run);
  std::erase_if(divergences, [&](const Divergence& one) {
    return !(one.state_differs() || one.changed_pixels > 0) ||
           !can_be_aligned(base, head, one.subject);
  });
  if (divergences.empty()) return false;

  const std::set<Case> at_stake = cases_at_stake(base.run, head.run, plan);
  bool bears_on_a_verdict = false;
  for (const Divergence& one : divergences) {
    if (!at_stake.contains(one.subject)) continue;
    bears_on_a_verdict |=
        locate_parting(base, head, one.subject, plan.suite, testbed, for_a_verdict);
  }
  if (plan.counts_other_work) return bears_on_a_verdict;

  std::erase_if(divergences, [&](const Divergence& one) { return at_stake.contains(one.subject); });
  const Clock::time_point for_a_remark = deadline_in(std::max(verdict_time / 2, Seconds{10}));
  for (const Divergence& one : divergences | std::views::take(most_remarks))
    locate_parting(base, head, one.subject, plan.suite, testbed, for_a_remark);
  return bears_on_a_verdict;
}

}  // namespace perfd
