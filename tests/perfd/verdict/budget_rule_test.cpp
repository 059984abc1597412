#include "perfd/verdict/budget_rule.hpp"

#include <random>

#include <gtest/gtest.h>

#include "perfd/explain/compare.hpp"
#include "perfd/history/check_line.hpp"
#include "perfd/history/headroom.hpp"
#include "tests/support/runs.hpp"

namespace perfd {
namespace {

/// Small whole numbers, so that values often land on a limit itself.
struct Step {
  explicit Step(std::mt19937& random)
      : base{static_cast<double>(random() % 12)},
        head{static_cast<double>(random() % 12)},
        budget{.metric = Metric::parse("draw_calls.max"),
               .kind = static_cast<Budget::Kind>(random() % 4),
               .limit = static_cast<double>(random() % 12)} {
    budget.is_fraction = budget.is_relative() && random() % 2 == 0;
    if (budget.is_fraction) budget.limit /= 10;
  }

  bool breaks() const { return allowance_of(budget, base, true).is_broken_by(head); }

  double base, head;
  Budget budget;
};

TEST(BudgetRule, MinAndMaxDecreaseMirrorMaxAndMaxIncrease) {
  using enum Budget::Kind;
  constexpr std::array mirror_of{max_decrease, max_increase, min, max};
  std::mt19937 random{1};
  for (int count = 0; count < 2000; ++count) {
    const Step step{random};
    Step mirrored = step;
    mirrored.base = -step.base;
    mirrored.head = -step.head;
    mirrored.budget.kind = mirror_of.at(static_cast<std::size_t>(step.budget.kind));
    if (!step.budget.is_relative()) mirrored.budget.limit = -step.budget.limit;
    ASSERT_EQ(step.breaks(), mirrored.breaks()) << count;
  }
}

TEST(BudgetRule, TheGateTheHistoryAndTheHeadroomAgree) {
  const auto run_at = [](double calls) {
    return paired_run(std::vector(5, flat_round({{"frame_ms", 1}, {"draw_calls", calls}})));
  };
  std::mt19937 random{1};
  for (int count = 0; count < 500; ++count) {
    const Step step{random};
    const auto& [base, head, budget] = step;
    SCOPED_TRACE(testing::Message() << base << " to " << head << ", " << budget.describe_limit());
    ASSERT_EQ(compare(run_at(base), run_at(head), {&budget, 1}).verdict,
              step.breaks() ? Verdict::fail : Verdict::pass);

    const Line line{Point{base, base}, Point{head, head}};
    ASSERT_EQ(show_change(budget, *line[0], *line[1]) != Showing::within, step.breaks());
    // It shows a limit as broken whoever broke it.
    const bool was_broken = !budget.is_relative() && allowance_of(budget, {}).is_broken_by(base);
    if (was_broken) continue;
    ASSERT_EQ(least_headroom(budget, {{horde(), line}}, {.known_to = 0}, {}).value().is_broken(),
              step.breaks());
  }
}

}  // namespace
}  // namespace perfd
