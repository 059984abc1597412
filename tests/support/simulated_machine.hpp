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

struct Simulation {
  Noise noise = Noise::normal;
  /// The head's true change in each case. The cases are the rungs of a ladder.
  std::vector<double> slowdowns;
  /// With more than one, the frames differ and jitter, and a round has every kind of metric.
  std::size_t frames = 1;
  /// How often the counter `flicker` is 3 and not 2, and `spike` 1000 and not 0, for a whole round.
  double flicker = 0;
};

class SimulatedMachine final : public RoundSource {
 public:
  SimulatedMachine(Simulation simulation, std::mt19937& random);

  void be_shard(Shard shard) { base_.shard = head_.shard = shard; }
  /// As stored runs are.
  void be_unpaired() { base_.pairing.clear(); }

  const Run& base() const override { return base_; }
  const Run& head() const override { return head_; }
  bool out_of_time() const override { return false; }
  void play(const CaseFilter& wanted, Pace pace, std::size_t rounds_left) override;

 private:
  double uniform();
  double normal();
  double next_noise();
  Round next_round(double work, int entities);

  Simulation simulation_;
  std::mt19937& random_;
  double level_ = 0;
  Run base_, head_;
};

/// The share of simulated gates that end in `verdict`.
double share_of_gates(Verdict verdict, const Simulation& simulation,
                      const std::vector<Budget>& budgets, int gates,
                      const StoppingRule& rule = {.stop_at_failure = true});

}  // namespace perfd
