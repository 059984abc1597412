#include "perfd/verdict/sequential.hpp"

#include <algorithm>
#include <cmath>

#include "perfd/verdict/forecast.hpp"
#include "perfd/verdict/instruments.hpp"
#include "perfd/verdict/judge.hpp"
#include "perfd/verdict/remarks.hpp"

namespace perfd {
namespace {

/// A remark is worth a few rounds, but not all that a verdict is.
constexpr std::size_t most_rounds_for_a_remark = 12, most_rounds_in_a_hurry = 16;

bool can_play(const RoundSource& source, const Case& subject, Pace pace) {
  return pace != Pace::one_core || source.paces_for(subject).back() == pace;
}

/// Sees to it that the case will have played `total` rounds.
void order(Orders& orders, const RoundSource& source, const Case& subject, Pace pace,
           std::size_t total) {
  const std::size_t played = source.rounds_played(subject, pace);
  if (total <= played || !can_play(source, subject, pace)) return;
  std::size_t& more = orders[pace][subject];
  more = std::max(more, total - played);
}

Orders first_orders(const RoundSource& source, std::size_t rounds) {
  Orders orders;
  for (const Case& subject : source.cases()) {
    const std::vector<Pace> paces = source.paces_for(subject);
    for (const Pace pace : paces)
      order(orders, source, subject, pace, pace == paces.back() ? rounds : 1);
  }
  return orders;
}

/// Plays a round of each case that has any to play at the first pace, and strikes them off.
void play_next(RoundSource& source, Orders& orders) {
  const Pace pace = orders.begin()->first;
  std::map<Case, std::size_t>& left = orders.begin()->second;
  std::vector<Case> cases;
  do {
    for (auto& [subject, rounds] : left) {
      if (can_play(source, subject, pace)) cases.push_back(subject);
      --rounds;
    }
    std::erase_if(left, [](const auto& entry) { return entry.second == 0; });
    // Where several play at once, more rounds keep every core busy to the end.
  } while (!left.empty() && cases.size() + 1 < 2 * source.rounds_at_once(cases, pace));
  if (left.empty()) orders.erase(pace);
  if (!cases.empty()) source.play(cases, pace);
}

bool is_final_failure(const Change& change) {
  return change.verdict == Verdict::fail && !change.wants;
}

class Procedure {
 public:
  Procedure(RoundSource& source, std::span<const Budget> budgets, const StoppingRule& rule)
      : source_{source},
        budgets_{budgets},
        rule_{rule},
        most_{std::min(rule.max_rounds, most_rounds)},
        first_look_{std::min(rule.min_rounds, most_)} {}

  void run() {
    if (source_.cases().empty()) return;
    Orders orders = first_orders(source_, first_look_);
    if (!orders.empty()) {
      source_.foresee({orders});
      play_next(source_, orders);
      // A mistyped channel or scope should not have to wait for the rest.
      judge(source_.base(), source_.head(), budgets_);
    }
    do {
      while (!orders.empty()) {
        if (source_.out_of_time()) return;
        play_next(source_, orders);
      }
      // A case that has left one core starts afresh on all.
      orders = first_orders(source_, first_look_);
      if (orders.empty()) orders = look();
    } while (!orders.empty());
  }

 private:
  /// Judges the budgets, and says what to play before the next look.
  Orders look() {
    std::vector<Change> changes = judge(source_.base(), source_.head(), budgets_);
    const bool has_failed = std::ranges::any_of(changes, is_final_failure);
    if (rule_.stop_at_failure && has_failed) return {};
    const bool hurries = rule_.hurries_after_failure && has_failed;
    const std::size_t most = hurries ? std::min(most_, most_rounds_in_a_hurry) : most_;

    Orders next, to_confirm_failure;
    Outlook outlook{.is_forecast = true};
    std::map<Case, double> furthest;
    for (const Change& change : changes) {
      if (!change.wants || (hurries && change.looks_harmless())) continue;
      const bool is_undecided = change.verdict == Verdict::inconclusive;
      if (is_undecided && (!rule_.is_question(change) || is_hopeless(change, most_))) continue;
      order_next_look(next, change, most);
      if (change.verdict == Verdict::fail) order_next_look(to_confirm_failure, change, most);
      if (!is_undecided) continue;

      const double total = std::min<double>(rounds_to_decide(change), most);
      for (const Case& subject : change.cases) {
        order(outlook.rounds_left, source_, subject, *change.wants,
              std::min(look_at(static_cast<std::size_t>(total)).rounds, most));
      }
      if (change.base && change.head && change.metric.is_of_frames() &&
          total > furthest[change.subject]) {
        furthest[change.subject] = total;
        outlook.undecided.insert_or_assign(change.subject, change.metric);
      }
    }
    if (rule_.stop_at_failure && !to_confirm_failure.empty()) next = to_confirm_failure;
    if (rule_.settles_remarks) {
      for (const Change& remark : unsettled_remarks(source_.base(), source_.head(), budgets_))
        order_next_look(next, remark, std::min(most_, most_rounds_for_a_remark));
    }
    for (const auto& [pace, cases] : next) {
      for (const auto& [subject, rounds] : cases)
        order(outlook.rounds_left, source_, subject, pace,
              source_.rounds_played(subject, pace) + rounds);
    }
    source_.foresee(outlook);
    return next;
  }

  void order_next_look(Orders& orders, const Change& change, std::size_t most) const {
    for (const Case& subject : change.cases) {
      const std::size_t played = source_.rounds_played(subject, *change.wants);
      const std::size_t total = played == 0 ? first_look_ : look_at(played + 1).rounds;
      order(orders, source_, subject, *change.wants, std::min(total, most));
    }
  }

  RoundSource& source_;
  std::span<const Budget> budgets_;
  const StoppingRule& rule_;
  std::size_t most_, first_look_;
};

void play_all(RoundSource& source, Orders orders) {
  source.foresee({orders});
  while (!orders.empty()) play_next(source, orders);
}

}  // namespace

std::size_t RoundSource::rounds_played(const Case& subject, Pace pace) const {
  return std::max(rounds_of(base(), subject, pace), rounds_of(head(), subject, pace));
}

void play_until_decided(RoundSource& source, std::span<const Budget> budgets,
                        const StoppingRule& rule) {
  Procedure{source, budgets, rule}.run();
}

void play_rounds(RoundSource& source, std::size_t rounds) {
  for (Orders orders; !(orders = first_orders(source, rounds)).empty();) play_all(source, orders);
  // One at a time, since most hints turn out to be noise.
  for (std::size_t total = 2; total <= std::max(rounds, rounds_for_a_scatter); ++total) {
    Orders orders;
    for (const Case& subject : cases_that_cores_change(source.base(), source.head()))
      order(orders, source, subject, Pace::lockstep, total);
    if (orders.empty()) return;
    play_all(source, orders);
  }
}

}  // namespace perfd
