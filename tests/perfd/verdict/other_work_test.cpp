#include "perfd/verdict/other_work.hpp"

#include <numeric>

#include "perfd/explain/compare.hpp"
#include "perfd/formats/run_file.hpp"
#include "perfd/model/picture.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/runs.hpp"

namespace perfd {
namespace {

/// Frames 21 to 30 are measured, and take 4 ms in the base.
struct Detour {
  int from_frame = 25;
  double before_ms = 4, after_ms = 8;
  Series draw_calls = Series(10, 9);
  bool wrapped = true;

  Run run(bool is_head) const {
    Round round = flat_round({{"frame_ms", 4.25}});
    round.state_hash = is_head ? "head" : "base";
    round.channels["draw_calls"] = draw_calls;
    for (int index = 0; is_head && index < 10; ++index)
      round.channels["frame_ms"][index] *= (21 + index < from_frame ? before_ms : after_ms) / 4;
    Run made = paired_run(std::vector(5, round));
    add_case(made, horde(), std::vector(5, round), Pace::alone);
    made.wrapped = wrapped;
    made.cases.at(horde()).parting = Parting{from_frame, 21, "a picture"};
    return made;
  }

  Change judged(const std::string& limit = "max_increase = '3%'") const {
    return compare(run(false), run(true), budgets("metric = 'frame_ms.mean'\n" + limit))
        .changes.at(0);
  }
};

TEST(OtherWork, ALossThatComesOnlyAfterThePartingIsNotBlamedOnSpeed) {
  const Change change = Detour{}.judged();
  EXPECT_EQ(change.verdict, Verdict::inconclusive);
  EXPECT_FALSE(change.wants);
  EXPECT_TRUE(contains(change.note, "from frame 25, and over the 4 measured frames before it"));
  EXPECT_EQ(Detour{.from_frame = 22}.judged().verdict, Verdict::inconclusive);
  EXPECT_TRUE(contains(Detour{.from_frame = 10}.judged().note, "no measured frame comes before"));
}

TEST(OtherWork, ALossThatTheEarlierFramesShowStands) {
  const Change change = Detour{.before_ms = 4.4}.judged();
  EXPECT_EQ(change.verdict, Verdict::fail);
  EXPECT_NEAR(change.other_work.value().delta_before, 0.425, 1e-9);
}

TEST(OtherWork, ExcusesNoChangeOfLooksNoLimitAndNoAdapter) {
  EXPECT_EQ(Detour{.from_frame = 1}.judged().verdict, Verdict::fail);
  EXPECT_EQ(Detour{.wrapped = false}.judged().verdict, Verdict::fail);
  EXPECT_EQ(Detour{}.judged("max = 5").verdict, Verdict::fail);

  Detour same_work;
  std::iota(same_work.draw_calls.begin(), same_work.draw_calls.end(), 1);
  EXPECT_EQ(same_work.judged().verdict, Verdict::fail);
}

TEST(OtherWork, LighterFramesNeitherHideALossNorEarnAPass) {
  EXPECT_EQ(Detour{.after_ms = 2}.judged().verdict, Verdict::pass);
  EXPECT_EQ((Detour{.from_frame = 10, .after_ms = 4}.judged().verdict), Verdict::pass);

  const Change hidden = Detour{.before_ms = 4.4, .after_ms = 2}.judged();
  EXPECT_EQ(hidden.verdict, Verdict::fail);
  EXPECT_NEAR(hidden.delta, 0.425, 1e-9);

  Change unearned = Detour{.from_frame = 10, .after_ms = 3}.judged();
  EXPECT_EQ(unearned.verdict, Verdict::inconclusive);
  count_other_work({&unearned, 1});
  EXPECT_EQ(unearned.verdict, Verdict::pass);
}

TEST(OtherWork, AHeadThatNeverReachesTheSceneDoesNotPass) {
  const auto verdict = [](double after_ms, std::uint8_t grey) {
    const Detour detour{.from_frame = 0, .after_ms = after_ms};
    auto base = detour.run(false), head = detour.run(true);
    base.cases.at(horde()).picture = Picture{{1, 1}, {0, 0, 0}}.to_png();
    head.cases.at(horde()).picture = Picture{{1, 1}, {grey, grey, grey}}.to_png();
    return compare(base, head, budgets("metric = 'frame_ms.mean'\nmax_increase = '3%'")).verdict;
  };
  EXPECT_EQ(verdict(1, 200), Verdict::inconclusive);
  EXPECT_EQ(verdict(1, 10), Verdict::pass);
  EXPECT_EQ(verdict(3, 200), Verdict::pass);
}

TEST(OtherWork, ASearchForCulpritsCountsIt) {
  Change change = Detour{}.judged();
  count_other_work({&change, 1});
  EXPECT_EQ(change.verdict, Verdict::fail);
  EXPECT_TRUE(change.note.ends_with("within the budget"));
}

TEST(OtherWork, APartingIsSavedAndHoldsOnlyForItsOwnPair) {
  const auto base = Detour{}.run(false);
  auto head = parse_run(serialize_run(Detour{}.run(true)), "head");
  EXPECT_EQ(head, Detour{}.run(true));
  EXPECT_EQ(compare(base, head, {}).divergences.at(0).first_frame, 25);
  head.pairing = "with another base";
  EXPECT_FALSE(compare(base, head, {}).divergences.at(0).first_frame);
}

TEST(OtherWork, AGameThatDoesNotRepeatHasNotChanged) {
  const auto steady = Detour{}.run(false);
  auto flaky = steady;
  flaky.cases.at(horde()).alone.front().state_hash = "for once";
  for (const auto& [base, head] : {std::pair{steady, flaky}, {flaky, steady}}) {
    const Comparison comparison = compare(base, head, budgets("metric = 'state_changed'\nmax = 0"));
    EXPECT_EQ(comparison.verdict, Verdict::inconclusive);
    EXPECT_TRUE(comparison.divergences.empty());
  }
}

}  // namespace
}  // namespace perfd
