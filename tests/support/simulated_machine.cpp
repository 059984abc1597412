#include "tests/support/simulated_machine.hpp"

#include <cmath>
#include <numbers>

#include "perfd/verdict/judge.hpp"
#include "tests/support/runs.hpp"

namespace perfd {

SimulatedMachine::SimulatedMachine(Simulation simulation, std::mt19937& random)
    : simulation_{std::move(simulation)}, random_{random} {
  base_.pairing = head_.pairing = "simulated";
  for (int index = 0; index < std::ssize(simulation_.slowdowns); ++index)
    cases_.push_back(horde(index));
  simulation_.noise_scales.resize(cases_.size(), 1);
}

void SimulatedMachine::be_shard(Shard shard) {
  base_.shard = head_.shard = shard;
  // Each case is then a ladder of its own, of which a shard plays every so many.
  for (int index = 0; Case & subject : cases_)
    subject = {"horde", {index++ * shard.of + shard.number, 1}};
}

std::vector<Pace> SimulatedMachine::paces_for(const Case& /*subject*/) const {
  if (simulation_.all_cores) return {Pace::lockstep, Pace::one_core};
  return {simulation_.plays_alone ? Pace::alone : Pace::lockstep};
}

void SimulatedMachine::play(std::span<const Case> cases, Pace pace) {
  const bool is_spread = simulation_.all_cores && pace != Pace::one_core;
  const AllCores cores = is_spread ? *simulation_.all_cores : AllCores{.jitter = 0.01};
  for (const Case& subject : cases) {
    const auto index = static_cast<int>(std::ranges::find(cases_, subject) - cases_.begin());
    const double slowdown =
        (cores.slowdowns.empty() ? simulation_.slowdowns : cores.slowdowns)[index];
    for (const auto& [run, work, busiest] :
         {std::tuple{&base_, 1.0, 0.5}, {&head_, 1 + slowdown, 0.5 + cores.concentration}}) {
      Round round = next_round(work / cores.speedup, index, cores.jitter);
      if (is_spread) round.busiest_thread = busiest + 0.015 * normal();
      run->cases[subject].at(pace).push_back(std::move(round));
    }
  }
}

Round SimulatedMachine::next_round(double work, int index, double jitter) {
  const double level = work * std::exp(simulation_.noise_scales[index] * next_noise());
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
    const double usual = (1 + 9 * index) * (4 + 0.5 * static_cast<double>(frame));
    const double ms = frame_ms.emplace_back(usual * level * std::exp(jitter * normal()));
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
