#include "perfd/history/alert_life.hpp"

#include <algorithm>
#include <numeric>

#include "perfd/history/suspects.hpp"
#include "perfd/verdict/budget_rule.hpp"

namespace perfd {
namespace {

/// Whether less than half of the regression is left, given as a fraction of the good value. A noisy
/// machine may never prove a tight budget, and an alert that outlives its revert cries wolf.
bool has_mostly_gone(const Change& broken, std::optional<double> left) {
  const double direction = broken.budget.value().direction();
  const double whole = direction * broken.relative(broken.delta).value_or(0);
  return left && whole > 0 && direction * *left < whole / 2;
}

bool looks_broken(const Change& broken, const Budget& budget, double good, double value) {
  return allowance_of(budget, good, broken.exact).is_broken_by(value) &&
         !(budget.is_relative() && has_mostly_gone(broken, (value - good) / std::abs(good)));
}

bool is_same_check(const Change& one, const Change& other) {
  return one.subject == other.subject && one.metric == other.metric;
}

bool is_undone(const Change& broken, const Change& now) {
  // A scene that has since been removed is slow no more.
  if (now.verdict == Verdict::pass || !now.head) return true;
  if (now.verdict == Verdict::fail || !now.delta_bounds || now.note == crowded_out_note)
    return false;
  const double worse = broken.budget->direction();
  // What it took all cores to see, one core cannot see to be gone.
  if (broken.pace != Pace::one_core && now.on_all_cores)
    return has_mostly_gone(broken, now.on_all_cores->end(worse));
  return has_mostly_gone(broken, now.relative(now.delta_bounds->end(worse)));
}

}  // namespace

bool follow_culprit(Alert& known, const Alert& found, bool branch_outranks) {
  if (!known.orphaned && !branch_outranks) return false;
  known.branch = found.branch;
  known.landed_in = found.landed_in;
  return true;
}

bool triage(Alert& alert, const Triage& decision) {
  if (alert.state == AlertState::resolved) return false;
  alert.state = decision.state;
  alert.triaged_by = decision.by;
  alert.note = decision.note.value_or(alert.note);
  return true;
}

std::vector<std::size_t> seemingly_fixed(
    const Alert& alert, std::span<const Budget> budgets, std::size_t results,
    const std::function<CheckHistory(const Change&)>& history_of) {
  std::vector<std::size_t> fixed(results);
  std::iota(fixed.begin(), fixed.end(), 0);
  for (const Change& broken : alert.changes) {
    if (fixed.empty()) break;
    const CheckHistory history = history_of(broken);
    for (const Budget& budget : budgets) {
      if (!history.good || budget.metric != broken.metric || !covers_line(budget, broken.subject))
        continue;
      std::erase_if(fixed, [&](std::size_t index) {
        const std::optional<Point>& point = history.since[index];
        return point && looks_broken(broken, budget, *history.good, point->steady);
      });
    }
  }
  return fixed;
}

std::optional<std::size_t> next_to_verify(
    std::span<const std::size_t> fixed,
    const std::function<Verification(std::size_t)>& verification_of) {
  // Where the comparison keeps disagreeing with the history, it is asked ever more rarely.
  for (std::size_t number = 1; number <= fixed.size(); number *= 2) {
    const Verification state = verification_of(fixed[number - 1]);
    if (state == Verification::not_tried) return fixed[number - 1];
    if (state == Verification::under_way) break;
  }
  return std::nullopt;
}

bool is_question_for_fix(std::span<const Change> broken, const Change& now) {
  // Half a fix is mostly gone too, and must be given the rounds to fail in.
  const bool looks_mended = now.looks_harmless() && now.note.empty();
  return std::ranges::any_of(broken, [&](const Change& one) {
    return is_same_check(one, now) && !(looks_mended && is_undone(one, now));
  });
}

bool resolve_if_fixed(Alert& alert, const std::string& commit, std::span<const Change> changes) {
  const auto is_in_doubt = [&](const Change& now) {
    return std::ranges::any_of(alert.changes, [&](const Change& broken) {
      return is_same_check(broken, now) && !is_undone(broken, now);
    });
  };
  if (!alert.awaits_fix() || std::ranges::any_of(changes, is_in_doubt)) return false;
  alert.state = AlertState::resolved;
  alert.fixed_by = commit;
  return true;
}

void reopen(Alert& alert, const std::string& branch) {
  alert.state = AlertState::open;
  alert.branch = branch;
  alert.fixed_by.clear();
}

}  // namespace perfd
