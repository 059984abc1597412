#pragma once

#include <cstddef>
#include <span>

#include "perfd/model/comparison.hpp"
#include "perfd/support/clock.hpp"

namespace perfd {

struct StoppingRule {
  /// Rounds of every case before the first verdict.
  std::size_t min_rounds = 3;
  /// The most rounds of one case at one pace; at most `looks.back()`.
  std::size_t max_rounds = 80;
  /// One broken budget decides a gate, so the others may stay undecided.
  bool stop_at_failure = false;
  /// Rounds of `Pace::alone` stand in for lockstep, for a game too large to run twice.
  bool whole_rounds = false;
  /// No round starts after this long.
  Seconds time_limit{900};
};

/// Where the rounds of a comparison come from.
class RoundSource {
 public:
  virtual ~RoundSource() = default;

  /// Both runs grow with each `play`.
  virtual const Run& base() const = 0;
  virtual const Run& head() const = 0;
  /// Adds one round of each wanted case to each side that has its scene. `rounds_left` is how many
  /// more are sure to follow, for estimating the time.
  virtual void play(const CaseFilter& wanted, Pace pace, std::size_t rounds_left) = 0;
  virtual bool out_of_time() const = 0;
};

/// Plays every case, and then only the undecided ones, until each budget has a verdict or the rule
/// says to stop.
void play_until_decided(RoundSource& source, std::span<const Budget> budgets,
                        const StoppingRule& rule);

}  // namespace perfd
