#include "perfd/explain/profile/suspects.hpp"

#include <algorithm>
#include <cmath>

namespace perfd {
namespace {

/// The chance that noise gets a function named: once for those that were touched, which are few
/// and likely, and once for all the others. It may be higher where a verdict has shown that
/// something grew.
constexpr double false_name_rate = 0.008, false_name_rate_after_verdict = 0.02;
/// Of the growth. An untouched function that explains less is not worth a programmer's look.
constexpr double least_growth_share = 0.1;

struct Suspect {
  const FunctionId& function;
  const SelfCost& cost;
  bool is_touched;
  /// Half the width of its interval.
  double margin;
  /// What is left of its change, once what others account for is taken off.
  double delta = cost.change.center;
  std::set<FunctionId> callers;

  bool stands_out() const { return std::abs(delta) > margin + 1e-9; }
};

std::set<FunctionId> callers_of(const SelfCost& cost) {
  std::set<FunctionId> callers;
  for (const auto& [stack, amounts] : cost.by_stack) {
    if (const std::size_t owner = owner_of(*stack); owner > 0)
      callers.insert(stack->at(owner - 1)->function);
  }
  return callers;
}

/// Whether the same work could have gone from one to the other: by inlining, by being made a
/// function of its own, or with a new name or file.
bool could_have_moved(const Suspect& from, const Suspect& to) {
  // An edit does not draw work out of a function that is as it was, and still at work.
  if (to.is_touched && !from.is_touched && from.cost.head > from.cost.base / 4) return false;
  const bool share_a_caller = std::ranges::any_of(
      from.callers, [&](const FunctionId& caller) { return to.callers.contains(caller); });
  return from.callers.contains(to.function) || to.callers.contains(from.function) ||
         from.function.name == to.function.name ||
         (from.cost.head == 0 && to.cost.base == 0 && share_a_caller);
}

void cancel_moves(std::vector<Suspect>& suspects) {
  for (Suspect& to : suspects) {
    for (Suspect& from : suspects) {
      if (to.delta <= 0 || from.delta >= 0 || !could_have_moved(from, to)) continue;
      const double moved = std::min(to.delta, -from.delta);
      to.delta -= moved;
      from.delta += moved;
      to.margin = from.margin = std::hypot(to.margin, from.margin);
    }
  }
}

/// Work on another thread shows twice: there, and as the wait for it. If the work is the game's, it
/// is the cause. If it is a library's, the function that waits says more.
void count_help_once(std::vector<Suspect>& suspects) {
  double by_game = 0;
  bool is_help_touched = false;
  for (const Suspect& one : suspects) {
    if (one.cost.kind != CodeKind::game || one.cost.helping < one.delta / 2 || one.delta < 0)
      continue;
    by_game += one.delta;
    is_help_touched |= one.is_touched;
  }
  bool has_waiter = false;
  for (Suspect& one : suspects) {
    if (one.delta < 0 || one.cost.awaiting_help < one.delta / 2) continue;
    // A new lock is the fault of whoever takes it, and not of the thread that had it.
    if (by_game > 0 && (!one.is_touched || is_help_touched))
      one.delta -= std::min(one.delta, one.cost.awaiting_help);
    has_waiter |= one.stands_out();
  }
  for (Suspect& one : suspects) {
    if (has_waiter && !one.is_touched && one.delta > 0 && one.cost.helping > one.delta / 2)
      one.delta = 0;
  }
}

void sort_by_size(std::vector<FunctionChange>& changes) {
  std::ranges::stable_sort(changes, std::greater{},
                           [](const FunctionChange& one) { return std::abs(one.delta); });
}

}  // namespace

std::vector<FunctionChange> find_suspects(const std::map<FunctionId, SelfCost>& costs,
                                          const std::set<FunctionId>& touched,
                                          std::optional<double> growth) {
  const double rate = growth ? false_name_rate_after_verdict : false_name_rate / 2;
  double all_costs = 1e-12;
  for (const auto& [function, cost] : costs) all_costs += cost.base + cost.head;
  std::vector<Suspect> suspects;
  for (const auto& [function, cost] : costs) {
    const bool is_touched = touched.contains(function);
    // The costly functions have the most noise, and so most need of that chance.
    const double share = (1.0 / costs.size() + 3 * (cost.base + cost.head) / all_costs) / 4;
    const double tail = rate * (is_touched ? 1.0 / touched.size() : share);
    Suspect suspect{function, cost, is_touched, cost.change.bounds(tail).high - cost.change.center};
    // A fall need not be so sure, to be where a rise has come from.
    if (!suspect.stands_out() && cost.change.bounds(false_name_rate).high >= 0) continue;
    suspect.callers = callers_of(cost);
    suspects.push_back(std::move(suspect));
  }
  cancel_moves(suspects);
  count_help_once(suspects);

  std::vector<FunctionChange> named;
  for (const Suspect& one : suspects) {
    const bool matters = !growth || one.delta > (one.is_touched ? 0 : least_growth_share * *growth);
    if (!matters || !one.stands_out()) continue;
    named.push_back({.function = one.function,
                     .base = one.cost.base,
                     .head = one.cost.head,
                     .delta = one.delta,
                     .delta_bounds = Interval{one.delta - one.margin, one.delta + one.margin}});
  }
  sort_by_size(named);
  return named;
}

std::vector<FunctionChange> costliest(const std::map<FunctionId, SelfCost>& costs) {
  std::vector<FunctionChange> all;
  all.reserve(costs.size());
  for (const auto& [function, cost] : costs)
    all.push_back({.function = function, .head = cost.head, .delta = cost.head});
  sort_by_size(all);
  return all;
}

}  // namespace perfd
