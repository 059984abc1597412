#include "perfd/verdict/sequential.hpp"

#include <algorithm>
#include <map>

#include "perfd/stats/error_rates.hpp"
#include "perfd/verdict/judge.hpp"

namespace perfd {
namespace {

/// How many more rounds each case is to play.
using Orders = std::map<Case, std::size_t>;

/// False if time ran out first.
bool play_orders(RoundSource& source, const Orders& orders, Pace pace) {
  std::size_t most = 0;
  for (const auto& [subject, rounds] : orders) most = std::max(most, rounds);
  for (std::size_t round = 0; round < most; ++round) {
    if (source.out_of_time()) return false;
    const auto wanted = [&](const Case& subject) {
      return orders.contains(subject) && round < orders.at(subject);
    };
    source.play(wanted, pace, most - round - 1);
  }
  return true;
}

std::size_t rounds_to_next_look(std::size_t played, const StoppingRule& rule) {
  if (played >= std::min(rule.max_rounds, looks.back())) return 0;
  return std::min(*std::ranges::upper_bound(looks, played), rule.max_rounds) - played;
}

}  // namespace

void play_until_decided(RoundSource& source, std::span<const Budget> budgets,
                        const StoppingRule& rule) {
  const auto as_played = [&](Pace pace) { return rule.whole_rounds ? Pace::alone : pace; };
  const std::size_t first_look = std::min(rule.min_rounds, rule.max_rounds);
  for (std::size_t round = 1; round <= first_look; ++round) {
    source.play(any_case, as_played(Pace::lockstep), first_look - round);
    // A mistyped channel or scope should not have to wait for the rest.
    if (round == 1) judge(source.base(), source.head(), budgets);
    if (source.out_of_time()) return;
  }

  for (;;) {
    const std::vector<Change> changes = judge(source.base(), source.head(), budgets);
    const auto is_final_failure = [](const Change& one) {
      return one.verdict == Verdict::fail && !one.wants;
    };
    if (rule.stop_at_failure && std::ranges::any_of(changes, is_final_failure)) return;

    std::map<Pace, Orders> orders;
    for (const Change& change : changes) {
      if (!change.wants) continue;
      const Pace pace = as_played(*change.wants);
      for (const Case& subject : change.cases) {
        const std::size_t played = source.head().cases.at(subject).at(pace).size();
        if (const std::size_t more = rounds_to_next_look(played, rule))
          orders[pace][subject] = more;
      }
    }
    if (orders.empty()) return;
    for (const auto& [pace, wanted] : orders) {
      if (!play_orders(source, wanted, pace)) return;
    }
  }
}

}  // namespace perfd
