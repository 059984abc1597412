#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <span>

#include "perfd/model/comparison.hpp"
#include "perfd/stats/error_rates.hpp"
#include "perfd/support/clock.hpp"

namespace perfd {

struct StoppingRule {
  /// Rounds of every case before the first verdict.
  std::size_t min_rounds = 3;
  /// The most rounds of one case at one pace; at most `most_rounds`.
  std::size_t max_rounds = usual_max_rounds;
  /// One broken budget decides a gate, so the others may stay undecided.
  bool stop_at_failure = false;
  /// Whether to play on, for a few rounds, while it is unclear what moved apart from the budgets.
  bool settles_remarks = false;
  /// Once a budget is broken, only checks that may be broken too play on, and not for long.
  bool hurries_after_failure = false;
  /// Rounds of `Pace::alone` stand in for lockstep, for a game too large to run twice.
  bool whole_rounds = false;
  /// No round starts after this long.
  Seconds time_limit{900};
  /// Which undecided checks are worth more rounds.
  std::function<bool(const Change&)> is_question = [](const Change&) { return true; };
};

/// How many more rounds each case is to play, at each pace.
using Orders = std::map<Pace, std::map<Case, std::size_t>>;

/// What is still to come.
struct Outlook {
  Orders rounds_left;
  /// Whether they are a guess at all that it will take, and not just those before the first look.
  bool is_forecast = false;
  /// For each case that has one, the metric furthest from a verdict.
  std::map<Case, Metric> undecided;
};

/// Where the rounds of a comparison come from.
class RoundSource {
 public:
  virtual ~RoundSource() = default;

  /// Both runs grow with each `play`.
  virtual const Run& base() const = 0;
  virtual const Run& head() const = 0;
  virtual const std::vector<Case>& cases() const = 0;
  /// The paces of a case's first rounds, in order. The last is the one that measures it.
  virtual std::vector<Pace> paces_for(const Case& subject) const = 0;
  /// Adds a round for each entry, to each side that has its scene. It may instead find that a case
  /// cannot play on one core, and take that pace out of `paces_for`.
  virtual void play(std::span<const Case> cases, Pace pace) = 0;
  /// How many it would play side by side.
  virtual std::size_t rounds_at_once(std::span<const Case> /*cases*/, Pace /*pace*/) { return 1; }
  virtual bool out_of_time() const = 0;
  virtual void foresee(const Outlook& /*outlook*/) {}

  std::size_t rounds_played(const Case& subject, Pace pace) const;
};

/// Plays every case, and then only the undecided ones, until each budget has a verdict or the rule
/// says to stop. It goes on from any rounds that the source has played.
void play_until_decided(RoundSource& source, std::span<const Budget> budgets,
                        const StoppingRule& rule);

/// Plays so many rounds of every case. All cores get as many only where they see what one does not.
void play_rounds(RoundSource& source, std::size_t rounds);

}  // namespace perfd
