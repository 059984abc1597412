#include "perfd/verdict/forecast.hpp"

#include <algorithm>
#include <cmath>

#include "perfd/stats/error_rates.hpp"
#include "perfd/verdict/budget_rule.hpp"

namespace perfd {
namespace {

/// A check on one line, where up is worse.
struct Position {
  explicit Position(const Change& change) {
    const Budget& budget = *change.budget;
    const double worse = budget.direction();
    if (change.allowed) {
      estimate = worse * change.delta;
      passes_under = *change.allowed;
      fails_over = budget.is_relative() ? allowance_of(budget, change.base).change() : passes_under;
      size = std::abs(*change.base);
    } else {
      estimate = worse * (*change.head - budget.limit);
      size = std::abs(budget.limit);
    }
  }

  /// By the normal distribution's quantiles for the rule's usual tails.
  double rounds_if(double truth, double round_error) const {
    const auto to_show = [&](double distance, double deviations) {
      return distance > 0 ? std::pow(deviations * round_error / distance, 2) : HUGE_VAL;
    };
    return std::min(
        to_show(passes_under - truth, 2.8),
        std::max(to_show(truth - fails_over, 1.3), to_show(truth - fails_over / 2, 3.7)));
  }

  double estimate = 0, passes_under = 0, fails_over = 0;
  /// Of which its noise is a fraction.
  double size = 0;
};

bool has_numbers(const Change& change) {
  return change.allowed || change.head_bounds;
}

}  // namespace

double rounds_to_decide(const Change& change) {
  const auto next_look = static_cast<double>(look_at(change.rounds + 1).rounds);
  // These wait for a first few rounds, or for a tie to last.
  if (!has_numbers(change) || change.round_error == 0 || change.wants != change.pace)
    return std::max<double>(next_look, rounds_to_trust_a_tie);
  const Position position{change};
  // Most changes change nothing, so an estimate a little above 0 is more likely luck than truth.
  const double excused =
      change.allowed ? std::clamp(position.estimate, 0.0, change.standard_error()) : 0;
  return std::max(next_look,
                  std::min(position.rounds_if(position.estimate, change.round_error),
                           position.rounds_if(position.estimate - excused, change.round_error)));
}

bool is_hopeless(const Change& change, std::size_t rounds) {
  // Until a median's wildest rounds are trimmed, its error is too high a guess.
  constexpr std::size_t fewest_rounds = 16;
  if (!change.allowed || change.rounds < fewest_rounds || change.wants != change.pace ||
      change.metric.is_rung())
    return false;
  const Position position{change};
  const Interval& bounds = *change.delta_bounds;
  const double error = std::min(change.standard_error(), (bounds.high - bounds.low) / 6);
  const double round_error = error * std::sqrt(change.rounds);
  // Giving up costs a few verdicts, so it is only for noise that dwarfs the budget.
  return round_error > 10 * position.passes_under &&
         position.rounds_if(position.estimate - error, round_error) > rounds &&
         position.rounds_if(position.estimate + error, round_error) > rounds;
}

std::optional<double> rivals_of(const Change& change, std::span<const Change> all) {
  if (!has_numbers(change)) return std::nullopt;
  const Position own{change};
  if (own.estimate <= own.fails_over || own.size == 0) return std::nullopt;
  const double excess = std::log1p((own.estimate - own.fails_over) / own.size);

  double rivals = 1;
  for (const Change& other : all) {
    if (&other == &change || other.exact) continue;
    if (!has_numbers(other) || other.rounds < 2 || Position{other}.size == 0) {
      rivals += other.wants && other.verdict == Verdict::inconclusive ? 1 : 0;
      continue;
    }
    // Three rounds can look far steadier than they are, so even a fifth of the way counts in full.
    constexpr double reach = 5;
    const Position position{other};
    const double distance = excess * position.size + position.fails_over / 2;
    rivals += std::min(std::pow(reach * other.round_error / distance, 2), 1.0);
  }
  return rivals;
}

}  // namespace perfd
