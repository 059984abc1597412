#include "perfd/history/headroom.hpp"

#include <algorithm>
#include <tuple>

#include "perfd/history/check_line.hpp"

namespace perfd {
namespace {

std::optional<Headroom> headroom_of(const Budget& budget, const Case& subject, const Line& line) {
  if (!line.back() || (budget.is_relative() && (line.size() < 2 || !line.front())))
    return std::nullopt;
  if (!budget.is_relative())
    return {{subject, line.back()->raw, allowance_of(budget, std::nullopt)}};
  return {{subject, line.back()->steady, allowance_of(budget, line.front()->steady)}};
}

/// Two points of a history are too little to say that a budget is broken.
BudgetState state_of(const CheckKey& check, bool looks_broken, const Standing& standing) {
  if (looks_broken && standing.checks_over.contains(check)) return BudgetState::over;
  // A step that is unknown as a whole names no checks.
  const bool is_unknown =
      standing.checks_unknown.contains(check) || (looks_broken && standing.known_to != INT64_MAX);
  return is_unknown ? BudgetState::unconfirmed : BudgetState::within;
}

/// For a check that the standing has cleared, though the history's points break its budget.
std::optional<Headroom> overruled(const Budget& budget, const Headroom& of_history,
                                  const DirectReader& read_directly) {
  // The standing holds the newest result to a `max` or `min`, so that one is from another machine.
  if (!budget.is_relative()) return std::nullopt;
  const Case& subject = of_history.subject;
  if (const auto direct = read_directly({subject, budget.metric})) {
    Headroom compared{.subject = subject,
                      .value = direct->head,
                      .allowance = allowance_of(budget, direct->base),
                      .comparison = direct->comparison};
    if (!compared.is_broken()) return compared;
  }
  return Headroom{.subject = subject,
                  .value = of_history.value,
                  .allowance = allowance_of(budget, of_history.value),
                  .counts_from_newest = true};
}

bool has_no_room(const Headroom& headroom) {
  const Allowance& allowance = headroom.allowance;
  return headroom.value == allowance.limit && allowance.limit == allowance.from.value_or(0);
}

/// A case that never had any room says less than one that has used some of its own.
auto tightness_of(const Headroom& one) {
  return std::tuple{one.state, has_no_room(one) ? 0 : one.used(), one.used()};
}

}  // namespace

double Headroom::used() const {
  if (has_no_room(*this)) return 1;
  const double share = allowance.share_used_by(value);
  // Rounding must not take it past a limit that it keeps to.
  return is_broken() ? share : std::min(share, 1.0);
}

std::optional<Headroom> least_headroom(const Budget& budget, const std::map<Case, Line>& lines,
                                       const Standing& standing,
                                       const DirectReader& read_directly) {
  std::optional<Headroom> least;
  for (const auto& [subject, line] : lines) {
    std::optional<Headroom> one = headroom_of(budget, subject, line);
    if (!one) continue;
    one->state = state_of({subject, budget.metric}, one->is_broken(), standing);
    if (one->is_broken() && one->state == BudgetState::within)
      one = overruled(budget, *one, read_directly);
    if (one && (!least || tightness_of(*one) >= tightness_of(*least))) least = one;
  }
  // The case in doubt may have no figures to show.
  const auto is_its = [&](const CheckKey& check) {
    return check.metric == budget.metric && covers_line(budget, check.subject);
  };
  if (least && std::ranges::any_of(standing.checks_unknown, is_its))
    least->state = std::max(least->state, BudgetState::unconfirmed);
  return least;
}

}  // namespace perfd
