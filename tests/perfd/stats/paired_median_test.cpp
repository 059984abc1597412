#include "perfd/stats/paired_median.hpp"

#include <functional>
#include <random>

#include <gtest/gtest.h>

#include "perfd/stats/statistics.hpp"

namespace perfd {
namespace {

/// Of a game whose frames take 10 to 11 ms, or 20 ms more from `first_heavy` on, on a machine that
/// delays both sides alike.
struct PairedRounds {
  std::vector<std::vector<double>> before, after;
  /// What an undisturbed machine would have shown in each round.
  std::vector<double> true_shifts;

  PairedRounds(const std::function<double(int frame)>& extra_ms, double longest_delay_ms,
               int first_heavy = 101) {
    std::mt19937 random{1};
    std::uniform_real_distribution<double> delay_ms{0, longest_delay_ms};
    for (int round = 0; round < 200; ++round) {
      std::vector<double> base, head;
      for (int frame = 0; frame <= 100; ++frame) {
        base.push_back((frame < first_heavy ? 10 : 30) + frame / 100.0);
        head.push_back(base.back() + extra_ms(frame));
      }
      true_shifts.push_back(median(head) - median(base));
      for (std::size_t frame = 0; frame < base.size(); ++frame) {
        const double delay = delay_ms(random);
        base[frame] += delay;
        head[frame] += delay;
      }
      before.push_back(base);
      after.push_back(head);
    }
  }

  std::vector<double> shifts() const { return paired_median_shifts(before, after); }
};

TEST(PairedMedian, ACostInEveryFrameIsFoundExactlyWhateverBothSidesSuffer) {
  const std::vector<double> shifts = PairedRounds{[](int) { return 0.3; }, 20}.shifts();
  ASSERT_EQ(shifts.size(), 200U);
  for (const double shift : shifts) EXPECT_NEAR(shift, 0.3, 1e-9);
}

TEST(PairedMedian, ACostInTheMiddleFramesMovesItThoughMostFramesAreUnchanged) {
  const PairedRounds rounds{[](int frame) { return frame >= 30 && frame < 70 ? 5 : 0; }, 0.5};
  EXPECT_NEAR(mean(rounds.true_shifts), 0.4, 1e-9);
  EXPECT_NEAR(mean(rounds.shifts()), 0.4, 0.03);
}

TEST(PairedMedian, ACostInRandomFramesIsChargedOnce) {
  for (const double share : {0.1, 0.2, 0.4}) {
    std::mt19937 random{2};
    std::bernoulli_distribution strikes{share};
    const PairedRounds rounds{[&](int) { return strikes(random) ? 5 : 0; }, 0.5};
    EXPECT_NEAR(mean(rounds.shifts()) / mean(rounds.true_shifts), 1, 0.1) << share;
  }
}

TEST(PairedMedian, ACostInRandomFramesIsFoundWhateverTheirShareAndTheGamesShape) {
  for (const int first_heavy : {40, 55, 70, 101}) {
    for (const double share : {0.1, 0.2, 0.4, 0.6, 0.8}) {
      std::mt19937 random{2};
      std::bernoulli_distribution strikes{share};
      const PairedRounds rounds{[&](int) { return strikes(random) ? 5 : 0; }, 0.5, first_heavy};
      EXPECT_NEAR(mean(rounds.shifts()), mean(rounds.true_shifts), 0.01)
          << share << " of the frames, heavy from " << first_heavy;
    }
  }
}

TEST(PairedMedian, TheRoundsScatterIsAnHonestGuideToTheErrorOfTheirMean) {
  std::mt19937 random{1};
  std::lognormal_distribution<double> noise{0, 0.5};
  int misses = 0;
  for (int trial = 0; trial < 200; ++trial) {
    std::vector<std::vector<double>> before(16), after(16);
    for (std::size_t round = 0; round < before.size(); ++round) {
      for (int frame = 0; frame < 48; ++frame) {
        const double shared = 10 + frame / 48.0 + 2 * noise(random);
        before[round].push_back(shared + noise(random));
        after[round].push_back(shared + noise(random));
      }
    }
    const auto [low, high] = Estimate::of_mean(paired_median_shifts(before, after)).bounds(0.025);
    misses += low > 0 || high < 0 ? 1 : 0;
  }
  EXPECT_LE(misses, 18);
}

TEST(PairedMedian, RoundsOfDifferentLengthsHaveNoFramesToPair) {
  PairedRounds rounds{[](int) { return 0; }, 1};
  rounds.after[7].pop_back();
  EXPECT_TRUE(rounds.shifts().empty());
}

}  // namespace
}  // namespace perfd
