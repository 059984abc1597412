#include "tests/support/simulated_machine.hpp"

#include <cmath>
#include <numbers>

#include "perfd/verdict/judge.hpp"
#include "tests/support/runs.hpp"

namespace perfd {

SimulatedMachine::SimulatedMachine(Simulation simulation, std::mt19937& random)
    : simulation_{std::move(simulation)}, random_{random} {
  base_.pairing = head_.pairing = "simulated";
}

void SimulatedMachine::play(const CaseFilter& wanted, Pace pace, std::size_t /*rounds_left*/) {
  for (int index = 0; const double slowdown : simulation_.slowdowns) {
    // For shards, each is a ladder of its own, of which a shard plays every so many.
    const Case subject = head_.shard.of > 1
                             ? Case{"horde", {index * head_.shard.of + head_.shard.number, 1}}
                             : horde(index);
    if (wanted(subject)) {
      base_.cases[subject].at(pace).push_back(next_round(1, index));
      head_.cases[subject].at(pace).push_back(next_round(1 + slowdown, index));
    }
    ++index;
  }
}

Round SimulatedMachine::next_round(double work, int entities) {
  const double level = work * std::exp(next_noise());
  Round round;
  if (simulation_.flicker > 0) {
    const bool is_up = uniform() < simulation_.flicker;
    round.channels["flicker"] = {work * (is_up ? 3 : 2)};
    round.channels["spike"] = {is_up ? 1000.0 : 0.0};
  }
  Series& frame_ms = round.channels["frame_ms"];
  if (simulation_.frames == 1) {
    frame_ms = {level};
    return round;
  }
  for (std::size_t frame = 0; frame < simulation_.frames; ++frame) {
    const double usual = (1 + 9 * entities) * (4 + 0.5 * static_cast<double>(frame));
    const double ms = frame_ms.emplace_back(usual * level * std::exp(0.01 * normal()));
    round.channels["fps"].push_back(1000 / ms);
    round.channels["allocations"].push_back(std::round(1000 * ms));
    round.scopes["ai"].push_back(ms / 2);
  }
  round.setup_ms = 50 * level;
  round.peak_rss_kb = std::round(90'000 * level);
  return round;
}

double SimulatedMachine::uniform() {
  return (static_cast<double>(random_()) + 0.5) / 4294967296.0;
}

double SimulatedMachine::normal() {
  const double radius = std::sqrt(-2 * std::log(uniform()));
  return radius * std::cos(2 * std::numbers::pi * uniform());
}

double SimulatedMachine::next_noise() {
  if (simulation_.noise == Noise::heavy_tailed) {
    const double u = uniform();
    return 0.01 * (2 * u - 1) / std::sqrt(2 * u * (1 - u));
  }
  const double own = 0.02 * normal();
  if (simulation_.noise == Noise::outliers) return own + (uniform() < 0.1 ? std::log(1.5) : 0);
  if (simulation_.noise == Noise::drifting) return own + (level_ += 0.015 * normal());
  return own;
}

double share_of_gates(Verdict verdict, const Simulation& simulation,
                      const std::vector<Budget>& budgets, int gates, const StoppingRule& rule) {
  std::mt19937 random{1};
  double count = 0;
  for (int gate = 0; gate < gates; ++gate) {
    SimulatedMachine machine{simulation, random};
    play_until_decided(machine, budgets, rule);
    if (worst_of(judge(machine.base(), machine.head(), budgets)) == verdict) ++count;
  }
  return count / gates;
}

}  // namespace perfd
