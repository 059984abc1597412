#include <functional>

#include "perfd/explain/compare.hpp"
#include "perfd/explain/hitches.hpp"
#include "perfd/model/picture.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/runs.hpp"

namespace perfd {
namespace {

using FrameTime = std::function<double(double entities, double pixels)>;

Run ladder(const FrameTime& frame_ms, const std::vector<Size>& sizes = {{100, 100}, {400, 250}}) {
  Run run;
  for (const Size size : sizes) {
    for (const int entities : {10, 100, 1000}) {
      const double time = frame_ms(entities, size.width * size.height);
      add_case(run, horde(entities, size), rounds_at({time, time, time}));
    }
  }
  return run;
}

double linear(double entities, double pixels) {
  return 1 + 0.002 * entities + 5e-6 * pixels;
}

TEST(Cost, SplitsIntoFixedPerEntityAndPerPixel) {
  const Comparison comparison = compare(
      ladder(linear), ladder([](double n, double p) { return linear(n, p) + 0.03 * n; }), {});
  const CostSplit& split = comparison.costs.at(0);
  EXPECT_NEAR(split.head.fixed_ms, 1, 1e-9);
  EXPECT_NEAR(*split.base.per_entity_us, 2, 1e-9);
  EXPECT_NEAR(*split.head.per_entity_us, 32, 1e-9);
  EXPECT_NEAR(*split.head.per_pixel_ns, 5, 1e-9);
  EXPECT_FALSE(split.head.superlinear);

  // At 100x100, 1.05 ms is fixed, which leaves 15.65 ms for the entities.
  const Capacity& capacity = comparison.capacities.at(0);
  EXPECT_EQ(capacity.base, 7825);
  EXPECT_EQ(capacity.head, 489);
}

TEST(Capacity, LuckOnAllCoresDoesNotTurnALossIntoAGain) {
  perfd::Run base = paired_run(rounds_at({2})), head = paired_run(rounds_at({2}));
  const auto play = [](perfd::Run& run, int entities, double on_one_core) {
    run.cases.at(horde(entities)).one_core = rounds_at(std::vector(3, on_one_core));
  };
  add_case(base, horde(1100), rounds_at({12}), Pace::lockstep);
  add_case(head, horde(1100), rounds_at({11}), Pace::lockstep);
  play(base, 100, 4);
  play(head, 100, 4);
  play(base, 1100, 24);
  play(head, 1100, 44);
  const Capacity capacity = compare(base, head, {}).capacities.at(0);
  EXPECT_EQ(capacity.base, 1570);
  EXPECT_EQ(capacity.head, 835);

  // As when a thread is lost.
  play(head, 1100, 24);
  base.cases.at(horde(1100)).lockstep = rounds_at(std::vector(3, 12.0));
  head.cases.at(horde(1100)).lockstep = rounds_at(std::vector(3, 22.0));
  EXPECT_EQ(compare(base, head, {}).capacities.at(0).head, 835);

  for (Round& round : head.cases.at(horde(1100)).lockstep) round.crowded = true;
  EXPECT_TRUE(compare(base, head, {}).capacities.empty());
}

TEST(Cost, OneSizeSaysNothingAboutPixels) {
  const perfd::Run run = ladder(linear, {{100, 100}});
  const Cost cost = compare(run, run, {}).costs.at(0).head;
  EXPECT_EQ(cost.per_pixel_ns, std::nullopt);
  EXPECT_NEAR(cost.fixed_ms, 1.05, 1e-9);
}

TEST(Cost, WarnsWhenGrowthTurnsSuperlinearAndNotWhenItAlreadyWas) {
  const perfd::Run quadratic =
      ladder([](double n, double p) { return linear(n, p) + 1e-5 * n * n; });
  EXPECT_TRUE(contains(compare(ladder(linear), quadratic, {}).warnings.back(), "superlinear"));
  EXPECT_FALSE(contains(compare(quadratic, quadratic, {}).warnings.back(), "superlinear"));
}

std::vector<Round> rounds_with_hitches() {
  std::vector<Round> rounds(5, flat_round({{"frame_ms", 4}, {"draw_ms", 3}}, {{"update/save", 0}}));
  for (Round& round : rounds) {
    round.channels["frame_ms"][6] += 8;
    round.scopes["update/save"][6] += 8;
  }
  rounds[0].channels["frame_ms"][1] = rounds[1].channels["frame_ms"][1] = 50;
  return rounds;
}

TEST(Hitches, WhatRecursIsTheGamesAndTheRestIsStray) {
  const Hitches hitches = find_hitches(rounds_with_hitches()).value();
  ASSERT_EQ(hitches.recurring.size(), 1U);
  EXPECT_EQ(hitches.recurring[0].frame, 6U);
  EXPECT_EQ(hitches.recurring[0].frame_ms, 12);
  EXPECT_EQ(hitches.recurring[0].scope, "update/save");
  EXPECT_DOUBLE_EQ(hitches.stray_fraction, 2.0 / 50);
  EXPECT_EQ(find_hitches(rounds_at({4, 4})), std::nullopt);
}

TEST(Hitches, ATailIsReportedBothWithAndWithoutStrays) {
  const Change max = change_in(
      compare(paired_run(rounds_at({4, 4, 4, 4, 4})), paired_run(rounds_with_hitches()), {}),
      "frame_ms.max");
  EXPECT_GT(max.head, 20);
  EXPECT_EQ(max.recurring_tail.value().head, 12);
}

TEST(Causes, ANoisyScopeIsNotBlamedForItsNoise) {
  std::vector<Round> before;
  std::vector<Round> after;
  for (const double wobble : {-3.0, 4.0, -2.0, 5.0}) {
    before.push_back(flat_round({{"frame_ms", 10}}, {{"ai", 1}, {"raster", 5}}));
    after.push_back(flat_round({{"frame_ms", 10.5}}, {{"ai", 1.5}, {"raster", 5 + wobble}}));
  }
  const auto causes =
      change_in(compare(paired_run(before), paired_run(after), {}), "frame_ms.mean").causes;
  ASSERT_EQ(causes.size(), 1U);
  EXPECT_EQ(causes[0].scope, "ai");
}

Run showing(const std::string& hash, std::uint8_t first_byte) {
  std::vector<Round> rounds = rounds_at({4, 4});
  for (Round& round : rounds) round.state_hash = hash;
  Run run = paired_run(rounds);
  Picture picture{{2, 2}, std::vector<std::uint8_t>(12, 100)};
  picture.rgb[0] = first_byte;
  run.cases.at(horde()).picture = picture.to_png();
  return run;
}

TEST(Sameness, ADifferenceIsAlwaysReportedButFailsOnlyUnderABudget) {
  EXPECT_TRUE(compare(showing("a", 100), showing("a", 100), {}).divergences.empty());
  const Comparison plain = compare(showing("a", 100), showing("b", 103), {});
  EXPECT_EQ(plain.verdict, Verdict::pass);
  EXPECT_TRUE(plain.divergences.at(0).state_differs());
  EXPECT_EQ(plain.divergences.at(0).changed_pixels, 0.25);

  const auto verdict = [](const char* budget) {
    return compare(showing("a", 100), showing("b", 103), budgets(budget)).verdict;
  };
  EXPECT_EQ(verdict("metric = 'state_changed'\nmax = 0"), Verdict::fail);
  EXPECT_EQ(verdict("metric = 'pixels_changed_percent'\nmax = 25"), Verdict::pass);
  EXPECT_EQ(verdict("metric = 'pixels_changed_percent'\nmax = 0\ntolerance = 2"), Verdict::fail);
  EXPECT_EQ(verdict("metric = 'pixels_changed_percent'\nmax = 0\ntolerance = 3"), Verdict::pass);
}

TEST(Sameness, HidingTheEvidenceDoesNotPass) {
  const perfd::Run blind = paired_run(rounds_at({4, 4}));
  EXPECT_TRUE(compare(showing("a", 0), blind, {}).divergences.at(0).lost_picture);
  for (const char* metric : {"state_changed", "pixels_changed_percent"}) {
    const auto budget = budgets(std::string{"max = 0\nmetric = '"} + metric + "'");
    EXPECT_EQ(compare(showing("a", 0), blind, budget).verdict, Verdict::fail);
    EXPECT_TRUE(contains(error_of([&] { compare(blind, blind, budget); }), "`capture`"));
  }
}

TEST(Sameness, ABaseThatDisagreesWithItselfCannotConvict) {
  perfd::Run base = showing("a", 0);
  base.cases.at(horde()).lockstep[1].state_hash = "b";
  EXPECT_EQ(compare(base, showing("c", 0), budgets("metric = 'state_changed'\nmax = 0")).verdict,
            Verdict::inconclusive);
}

TEST(Picture, ReadsPpmAndPngAndMarksWhatChanged) {
  const Picture before = Picture::decode("P6\n2 1\n255\naaaaaa");
  const Picture after = Picture::decode(Picture::decode("P6\n2 1\n255\naaaaaz").to_png());
  EXPECT_EQ(highlight_changes(before, after).rgb,
            (std::vector<std::uint8_t>{36, 36, 36, 200, 0, 200}));
  EXPECT_EQ(changed_fraction(before, Picture::decode("P6\n1 1\n255\naaa"), 255), 1);
  EXPECT_TRUE(contains(error_of([] { Picture::decode("GIF89a"); }), "not a PNG"));
  EXPECT_TRUE(contains(error_of([] { Picture::decode("P6\n99 99\n255\naaa"); }), "cut short"));
  EXPECT_TRUE(contains(error_of([] { Picture::decode("P6\n9999 9999\n255\naaa"); }), "pixels"));
}

}  // namespace
}  // namespace perfd
