#include "perfd/explain/profile/self_cost.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_map>

namespace perfd {
namespace {

/// Until there are more frames than this, the number of samples says more of the noise than they
/// do.
constexpr double prior_frames = 6;

/// How many frames each round has, and how many rounds each frame.
struct Layout {
  explicit Layout(std::span<const SampledFrame> all) : frames{all}, size(all.size()) {
    for (const SampledFrame& frame : frames) {
      ++by_round[frame.round];
      ++by_index[frame.index];
    }
  }

  std::span<const SampledFrame> frames;
  double size;
  std::map<std::size_t, double> by_round, by_index;
};

/// One function's differences, frame by frame. Frames in which it was not seen need no entry.
class Differences {
 public:
  void add_sample(double amount) { sample_squares_ += amount * amount; }

  void add_frame(const SampledFrame& frame, double difference) {
    sum_ += difference;
    squares_ += difference * difference;
    by_round_[frame.round] += difference;
    by_index_[frame.index] += difference;
  }

  Estimate estimate(const Layout& layout, std::optional<double> spread, double cost) const {
    const double center = sum_ / layout.size;
    const double rounds = layout.by_round.size();
    // A frame costs what it did in the last round, so what recurs is no noise.
    const bool recurs = layout.size >= 1.5 * layout.by_index.size();
    const double freedom = layout.size - (recurs ? layout.by_index.size() : 1);
    const double scatter = std::max(
        0.0, squares_ - (recurs ? explained_by(by_index_, layout.by_index) : sum_ * center));
    const double by_chance = spread ? sample_squares_ / layout.size : 0;
    const double of_frames = (scatter + prior_frames * by_chance) / (freedom + prior_frames);
    const double of_rounds =
        rounds > 1 ? explained_by(round_residuals(layout, recurs), layout.by_round) / (rounds - 1)
                   : 0;
    const double of_process = std::pow(spread.value_or(0) * cost, 2);
    // Where whole rounds disagree, it is they that count, and not their frames.
    return {center, std::sqrt(std::max(of_frames, of_rounds) / layout.size + of_process / rounds),
            (of_rounds > 4 * of_frames ? rounds - 1 : freedom) + prior_frames};
  }

 private:
  /// How far each round is from what its frames usually give. The last may have only the first few.
  std::map<std::size_t, double> round_residuals(const Layout& layout, bool recurs) const {
    std::map<std::size_t, double> residuals = by_round_;
    for (const SampledFrame& frame : layout.frames) {
      if (!recurs) {
        residuals[frame.round] -= sum_ / layout.size;
      } else if (const auto sum = by_index_.find(frame.index); sum != by_index_.end()) {
        residuals[frame.round] -= sum->second / layout.by_index.at(frame.index);
      }
    }
    return residuals;
  }

  /// The part of the sum of squares that the groups' means account for.
  static double explained_by(const std::map<std::size_t, double>& sums,
                             const std::map<std::size_t, double>& sizes) {
    double squares = 0;
    for (const auto& [group, sum] : sums) squares += sum * sum / sizes.at(group);
    return squares;
  }

  double sum_ = 0, squares_ = 0, sample_squares_ = 0;
  std::map<std::size_t, double> by_round_, by_index_;
};

}  // namespace

std::map<FunctionId, SelfCost> self_costs(std::span<const SampledFrame> frames,
                                          std::optional<double> spread) {
  const Layout layout{frames};
  std::map<FunctionId, SelfCost> costs;
  std::unordered_map<const Stack*, SelfCost*> cost_of;
  std::map<SelfCost*, Differences> all_differences;
  for (const SampledFrame& frame : frames) {
    std::map<SelfCost*, double> in_frame;
    const auto add = [&](const StackSample& sample, bool is_head) {
      SelfCost*& cost = cost_of[sample.stack];
      if (cost == nullptr) {
        const StackFrame& owner = *sample.stack->at(owner_of(*sample.stack));
        cost = &costs.try_emplace(owner.function, SelfCost{owner.kind}).first->second;
      }
      const double share = sample.amount / layout.size, sign = is_head ? 1 : -1;
      auto& [base, head] = cost->by_stack[sample.stack];
      (is_head ? head : base) += share;
      (is_head ? cost->head : cost->base) += share;
      if (sample.activity == Activity::helping) cost->helping += sign * share;
      if (sample.activity == Activity::awaiting_help) cost->awaiting_help += sign * share;
      in_frame[cost] += sign * sample.amount;
      all_differences[cost].add_sample(sample.amount);
    };
    for (const StackSample& sample : frame.base) add(sample, false);
    for (const StackSample& sample : frame.head) add(sample, true);
    for (const auto& [cost, difference] : in_frame)
      all_differences[cost].add_frame(frame, difference);
  }
  for (const auto& [cost, each] : all_differences) {
    cost->change = each.estimate(layout, spread, std::min(cost->base, cost->head));
  }
  return costs;
}

Estimate total_change(std::span<const SampledFrame> frames) {
  Differences totals;
  for (const SampledFrame& frame : frames) {
    double difference = 0;
    for (const StackSample& sample : frame.base) difference -= sample.amount;
    for (const StackSample& sample : frame.head) difference += sample.amount;
    totals.add_frame(frame, difference);
  }
  return totals.estimate(Layout{frames}, std::nullopt, 0);
}

}  // namespace perfd
