// One core measures work exactly, but a player feels time, and has them all. docs/method.md says
// when each is believed.
#pragma once

#include "perfd/verdict/difference.hpp"

namespace perfd {

/// A metric's difference as the finest rounds measure it and, if those were on one core, what the
/// few rounds on all cores have to add.
class Instruments {
 public:
  /// Both runs have all of `cases`, and the metric.
  Instruments(const Run& base, const Run& head, const Metric& metric, std::span<const Case> cases);
  /// For runs that took turns, whatever they say of their pairing.
  static Instruments of_turns(const Run& base, const Run& head, const Metric& metric,
                              std::span<const Case> cases);

  const Difference& finest() const { return finest_; }
  /// Null unless `finest` is of one core, and the case has played on all too.
  const Difference* all_cores() const { return all_cores_ ? &*all_cores_ : nullptr; }
  /// Where no budget says what matters: `finest`, unless all cores have shown it to be wrong.
  const Difference& best() const;
  /// Whether the head's busiest thread has more to do, and no cores were spare to show the cost.
  bool is_loss_crowded_out() const;
  /// `all_cores`, or else `finest`.
  const Difference& widest() const { return all_cores_ ? *all_cores_ : finest_; }
  /// 1 if the head leaves more of its work to one thread than the base, -1 if less, and else 0.
  int concentration() const;

  // These need `all_cores`.
  /// Bounds on its amount. Even one round gives them, from how its frames differ.
  Interval rough_bounds(double tail) const;
  /// Whether all cores see another change than one core does, but for a chance of `tail`.
  bool disagree(double tail) const;

 private:
  Instruments(const Run& base, const Run& head, const Metric& metric, std::span<const Case> cases,
              Pace pace, bool took_turns = false);

  Difference finest_;
  std::optional<Difference> all_cores_;
  bool was_crowded_ = false;
};

/// With fewer rounds, their own scatter says too little.
constexpr std::size_t rounds_for_a_scatter = 3;

}  // namespace perfd
