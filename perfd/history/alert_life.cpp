#include "perfd/history/alert_life.hpp"

#include <algorithm>
#include <tuple>

#include "perfd/support/text.hpp"
#include "perfd/verdict/budget_rule.hpp"

namespace perfd {
namespace {

bool is_undone(const Change& broken, const Change& now) {
  if (now.verdict == Verdict::pass) return true;
  if (now.verdict == Verdict::fail || !now.delta_bounds || now.note == crowded_out_note)
    return false;
  const double worse = broken.budget->direction();
  // What it took all cores to see, one core cannot see to be gone.
  if (broken.pace != Pace::one_core && now.on_all_cores)
    return has_mostly_gone(broken, now.on_all_cores->end(worse));
  return has_mostly_gone(broken, now.relative(now.delta_bounds->end(worse)));
}

bool has(const auto& values, const auto& value) {
  return std::ranges::find(values, value) != values.end();
}

void take_evidence(Alert& known, const Alert& found) {
  const auto evidence = [](auto& one) {
    return std::tie(one.culprit, one.patch, one.suspects, one.good, one.comparison, one.summary,
                    one.changes, one.crept_to, one.branch, one.landed_in);
  };
  evidence(known) = evidence(found);
}

}  // namespace

Alert* same_cause(const Alert& found, std::span<Alert> known, std::span<const Id> on_branch) {
  const auto is_same = [&](const Alert& one) {
    const bool is_resolved = one.state == AlertState::resolved;
    if (one.kind != found.kind) {
      // What a regression adds to other checks can later tip those over as creep.
      return found.kind == AlertKind::creep && one.kind == AlertKind::regression && !is_resolved &&
             one.landed_in == found.landed_in;
    }
    if (has(one.suspects, found.culprit.hash)) return true;
    // On the same branch, the same patch is a second change, not a copy of the first.
    return !found.patch.empty() && one.patch == found.patch && !has(on_branch, one.id);
  };
  // A creep may have the same culprit as a regression, and then has its own alert.
  auto same = std::ranges::find_if(known, [&](const Alert& one) {
    return one.kind == found.kind && one.culprit.hash == found.culprit.hash;
  });
  if (same == known.end()) same = std::ranges::find_if(known, is_same);
  return same != known.end() ? &*same : nullptr;
}

bool is_within_creep(const Alert& merge) {
  return merge.kind == AlertKind::regression &&
         std::ranges::all_of(merge.changes, [](const Change& change) {
           return change.base && change.head && change.budget->is_relative() &&
                  !allowance_of(change.budget->for_creep(), change.base)
                       .is_broken_by(*change.base + change.delta);
         });
}

bool absorb(Alert& known, const Alert& found, bool branch_outranks) {
  const bool moves = known.orphaned || branch_outranks;
  const bool is_back = known.state == AlertState::resolved && known.kind != AlertKind::regression;
  const bool is_narrower =
      has(known.suspects, found.culprit.hash) && found.suspects.size() < known.suspects.size();
  const bool is_copy = !found.patch.empty() && found.patch == known.patch &&
                       found.culprit.hash != known.culprit.hash;
  if (known.kind == found.kind && (is_back || is_narrower || (is_copy && moves)))
    take_evidence(known, found);
  if (moves) std::tie(known.branch, known.landed_in) = std::tie(found.branch, found.landed_in);
  for (const Change& change : found.changes) {
    if (!known.covers(change.key())) known.changes.push_back(change);
  }
  if (is_back) reopen(known, found.branch, found.created_at);
  return is_back;
}

bool triage(Alert& alert, const AlertEvent& decision, const std::string& newest) {
  if (alert.state == AlertState::resolved) return false;
  const bool was_awaiting_fix = alert.awaits_fix();
  alert.state = decision.state;
  alert.history.push_back(decision);
  // Creep goes on while its alert waits, and whoever closes that accepts where it has got to.
  if (alert.kind == AlertKind::creep && was_awaiting_fix && !alert.awaits_fix() && !newest.empty())
    alert.crept_to = newest;
  return true;
}

const AlertEvent* unseen_change(const Alert& alert, std::size_t seen) {
  // The first event raised it.
  for (std::size_t index = alert.history.size(); index-- > std::max<std::size_t>(seen, 1);) {
    if (alert.history[index].state != alert.history[index - 1].state) return &alert.history[index];
  }
  return nullptr;
}

bool is_repeat(const Alert& alert, const AlertEvent& event, std::size_t seen) {
  const AlertEvent* last = seen < alert.history.size() ? &alert.history.back() : nullptr;
  return last != nullptr && last->state == event.state && last->by == event.by &&
         last->note == event.note;
}

bool has_mostly_gone(const Change& broken, std::optional<double> left) {
  const double direction = broken.budget.value().direction();
  const double whole = direction * broken.relative(broken.delta).value_or(0);
  return left && whole > 0 && direction * *left < whole / 2;
}

bool is_question_for_fix(std::span<const Change> broken, const Change& now) {
  // Half a fix is mostly gone too, and must be given the rounds to fail in.
  const bool looks_mended = now.looks_harmless() && now.note.empty();
  return std::ranges::any_of(broken, [&](const Change& one) {
    return one.key() == now.key() && !(looks_mended && is_undone(one, now));
  });
}

Answer judge_fix(std::span<const Change> broken, std::span<const Change> changes) {
  Answer answer = Answer::clear;
  for (const Change& one : broken) {
    // A check that is no longer made has not been met, unless the good commit lacked it too.
    if (one.base && std::ranges::count(changes, one.key(), &Change::key) == 0) return Answer::found;
    for (const Change& now : changes) {
      if (now.key() != one.key() || is_undone(one, now)) continue;
      if (now.verdict == Verdict::fail) return Answer::found;
      answer = Answer::none;
    }
  }
  return answer;
}

Answer judge_gain(std::span<const Change> broken, std::span<const Change> changes) {
  Answer answer = Answer::clear;
  for (const Change& one : broken) {
    const auto now = std::ranges::find(changes, one.key(), &Change::key);
    const double worse = one.budget.value().direction();
    if (now == changes.end() || !now->delta_bounds || worse * now->delta >= 0) return Answer::found;
    if (worse * now->delta_bounds->end(worse) >= 0) answer = Answer::none;
  }
  return answer;
}

void resolve(Alert& alert, const std::string& fix, Timestamp now) {
  alert.state = AlertState::resolved;
  alert.fixed_by = fix;
  alert.history.push_back({alert.state, "", "Fixed by " + short_hash(fix), now});
}

void reopen(Alert& alert, const std::string& branch, Timestamp now) {
  alert.state = AlertState::open;
  alert.branch = branch;
  alert.fixed_by.clear();
  alert.history.push_back({alert.state, "", "The fault is back on " + branch, now});
}

}  // namespace perfd
