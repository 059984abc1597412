#include "perfd/verdict/sameness.hpp"

#include "perfd/model/picture.hpp"
#include "perfd/model/samples.hpp"
#include "perfd/verdict/rule.hpp"

namespace perfd {
namespace {

double pixels_changed(const CaseRecord& base, const CaseRecord& head, int tolerance) {
  if (base.picture == head.picture) return 0;
  return changed_fraction(Picture::decode(base.picture), Picture::decode(head.picture), tolerance);
}

}  // namespace

std::vector<Divergence> find_divergences(const Run& base, const Run& head) {
  std::vector<Divergence> divergences;
  for (const Case& subject : common_cases(base, head)) {
    const CaseRecord& before = base.cases.at(subject);
    const CaseRecord& after = head.cases.at(subject);
    Divergence found{subject, before.any_round().state_hash, after.any_round().state_hash};
    found.lost_picture = !before.picture.empty() && after.picture.empty();
    if (!before.picture.empty() && !after.picture.empty()) {
      found.changed_pixels = pixels_changed(before, after, 0);
    }
    if (found.state_differs() || found.changed_pixels > 0 || found.lost_picture) {
      divergences.push_back(std::move(found));
    }
  }
  return divergences;
}

bool can_show_sameness(const CaseRecord& record, const Metric& metric) {
  const bool of_state = metric.kind == Metric::Kind::state_changed;
  return !(of_state ? record.any_round().state_hash : record.picture).empty();
}

Change judge_sameness(const Budget& budget, const Case& subject, const Run& base, const Run& head) {
  const CaseRecord& before = base.cases.at(subject);
  const CaseRecord& after = head.cases.at(subject);
  Change change = change_of(budget.metric, {&subject, 1});
  change.budget = budget;
  change.rounds = 1;
  change.exact = true;
  change.base = 0;
  if (budget.metric.kind == Metric::Kind::state_changed) {
    change.delta = before.any_round().state_hash != after.any_round().state_hash ? 1 : 0;
  } else {
    change.delta = 100 * pixels_changed(before, after, budget.tolerance);
  }
  change.head = change.delta;
  change.moved = change.delta > 0;
  if (change.delta <= budget.limit) return change;

  // A base that disagrees with itself would disagree with any head.
  change.verdict = before.is_deterministic() ? Verdict::fail : Verdict::inconclusive;
  if (!before.is_deterministic()) change.note = "the base's state differs from round to round";
  return change;
}

}  // namespace perfd
