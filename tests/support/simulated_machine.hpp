// Rounds with known changes and known noise. The generator is seeded and the distributions are our
// own, so every platform draws the same numbers.
#pragma once

#include <cstddef>
#include <random>
#include <vector>

#include "perfd/verdict/sequential.hpp"

namespace perfd {

enum class Noise {
  normal,
  /// Student's t with two degrees of freedom, which has no variance.
  heavy_tailed,
  /// One process in ten is 50% slower, on either side.
  outliers,
  /// The machine wanders by tens of percent, and goes on wandering within a round.
  drifting,
};

/// What rounds on all cores show, where the others are on one.
struct AllCores {
  /// The head's true change in each case. By default it is the same share as on one core.
  std::vector<double> slowdowns;
  /// How many times shorter a frame is.
  double speedup = 1;
  /// The head's busiest thread has this much more of the work.
  double concentration = 0;
  /// Each frame's own noise, beside the round's.
  double jitter = 0.15;
};

struct Simulation {
  Noise noise = Noise::normal;
  /// The head's true change in each case. The cases are the rungs of a ladder.
  std::vector<double> slowdowns;
  /// With more than one, the frames differ and jitter, and a round has every kind of metric.
  std::size_t frames = 1;
  /// How often the counter `flicker` is 3 and not 2, and `spike` 1000 and not 0, for a whole round.
  double flicker = 0;
  /// By how much each case's noise is multiplied. By default, 1.
  std::vector<double> noise_scales;
  /// With this, a case plays one round on all cores and the others on one.
  std::optional<AllCores> all_cores;
  /// With this, the builds never take turns.
  bool plays_alone = false;
};

class SimulatedMachine final : public RoundSource {
 public:
  SimulatedMachine(Simulation simulation, std::mt19937& random);

  void be_shard(Shard shard);
  /// As stored runs are.
  void be_unpaired() { base_.pairing.clear(); }

  const Run& base() const override { return base_; }
  const Run& head() const override { return head_; }
  bool out_of_time() const override { return false; }
  const std::vector<Case>& cases() const override { return cases_; }
  std::vector<Pace> paces_for(const Case& subject) const override;
  void play(std::span<const Case> cases, Pace pace) override;

 private:
  double uniform();
  double normal();
  double next_noise();
  Round next_round(double work, int index, double jitter);

  Simulation simulation_;
  std::mt19937& random_;
  double level_ = 0;
  std::vector<Case> cases_;
  Run base_, head_;
};

/// The share of simulated gates that end in `verdict`.
double share_of_gates(Verdict verdict, const Simulation& simulation,
                      const std::vector<Budget>& budgets, int gates,
                      const StoppingRule& rule = {.stop_at_failure = true});

}  // namespace perfd
