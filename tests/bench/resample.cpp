#include "tests/bench/resample.hpp"

#include <algorithm>
#include <numeric>
#include <random>

#include "perfd/explain/compare.hpp"

namespace perfd {
namespace {

class Replay final : public RoundSource {
 public:
  Replay(const RunPair& recorded, std::mt19937& random)
      : recorded_{recorded}, order_(recorded.base.cases.begin()->second.lockstep.size()) {
    std::iota(order_.begin(), order_.end(), 0);
    std::ranges::shuffle(order_, random);
    drawn_.base.pairing = drawn_.head.pairing = "replay";
  }

  const Run& base() const override { return drawn_.base; }
  const Run& head() const override { return drawn_.head; }
  bool out_of_time() const override { return played_ == order_.size(); }
  std::size_t played() const { return played_; }

  void play(const CaseFilter& wanted, Pace pace, std::size_t) override {
    const std::size_t round = order_[played_++];
    for (const auto side : {&RunPair::base, &RunPair::head}) {
      for (const auto& [subject, record] : (recorded_.*side).cases) {
        if (wanted(subject))
          (drawn_.*side).cases[subject].at(pace).push_back(record.at(pace)[round]);
      }
    }
  }

 private:
  const RunPair& recorded_;
  std::vector<std::size_t> order_;
  std::size_t played_ = 0;
  RunPair drawn_;
};

}  // namespace

Tally resample(const RunPair& recorded, std::span<const Budget> budgets, int gates,
               const std::string& cause) {
  std::mt19937 random{1};
  Tally counts;
  for (int gate = 0; gate < gates; ++gate) {
    Replay replay{recorded, random};
    play_until_decided(replay, budgets, {.stop_at_failure = true});
    const Comparison comparison = compare(replay.base(), replay.head(), budgets);
    counts.rounds += static_cast<double>(replay.played());
    if (comparison.verdict == Verdict::pass) ++counts.passed;
    if (comparison.verdict != Verdict::fail) continue;
    ++counts.failed;
    const std::vector<Cause>& causes = comparison.changes.front().causes;
    if (!causes.empty() && causes.front().scope == cause) ++counts.named_the_cause;
  }
  return {counts.passed / gates, counts.failed / gates,
          counts.named_the_cause / std::max(counts.failed, 1.0), counts.rounds / gates};
}

}  // namespace perfd
