#include <random>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "perfd/explain/profile/call_tree.hpp"
#include "perfd/explain/profile/functions.hpp"
#include "perfd/formats/profile_json.hpp"
#include "perfd/report/profile_text.hpp"
#include "perfd/report/render.hpp"
#include "perfd/support/collect.hpp"
#include "perfd/support/text.hpp"

namespace perfd {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// Samples a made-up game as the profiler would: at a fixed period, from a random start, in
/// processes whose functions each run a little faster or slower.
class ProfileTest : public testing::Test {
 protected:
  struct Work {
    /// Such as `main/update/[wait: sleep]`. A name in lower case is the game's.
    std::string calls;
    double base_ms, head_ms;
    Activity activity = Activity::leading;
    bool is_in_phase = true;
    /// The only frame in which the head differs.
    std::optional<std::size_t> frame;
  };

  const Stack* stack_of(const std::string& calls) {
    Stack stack{sampling.table.add({{"main thread"}, CodeKind::thread})};
    for (const std::string& name : split_records(calls, '/')) {
      const StackFrame outside{{name},
                               name.starts_with("[wait") ? CodeKind::wait : CodeKind::library};
      const bool is_own = std::islower(name.front()) != 0;
      stack.push_back(sampling.table.add(
          is_own ? StackFrame{{name, name + ".c"}, CodeKind::game, 7, 5, 9} : outside));
    }
    return sampling.table.add(stack);
  }

  void play(const std::vector<Work>& works, std::size_t rounds = 5, std::size_t frames = 48) {
    constexpr double period_ms = 0.15;
    sampling.frames.clear();
    sampling.spread = 0.03;
    const auto stacks = collect(works, [&](const Work& work) { return stack_of(work.calls); });
    std::normal_distribution<double> speed{1, 0.02}, jitter{1, 0.1};
    for (std::size_t round = 0; round < rounds; ++round) {
      const auto speeds =
          collect(works, [&](auto&) { return std::pair{speed(random), speed(random)}; });
      for (std::size_t index = 0; index < frames; ++index) {
        SampledFrame& frame = sampling.frames.emplace_back(SampledFrame{round, index});
        for (const bool is_head : {false, true}) {
          double ms = std::uniform_real_distribution{0.0, period_ms}(random);
          for (std::size_t at = 0; at < works.size(); ++at) {
            const Work& work = works[at];
            ms += (is_head && work.frame.value_or(index) == index ? work.head_ms : work.base_ms) *
                  (is_head ? speeds[at].first : speeds[at].second) * jitter(random);
            for (; ms >= period_ms; ms -= period_ms)
              (is_head ? frame.head : frame.base)
                  .push_back({stacks[at], period_ms, work.activity, work.is_in_phase});
          }
        }
      }
    }
  }

  void touch(const std::string& name) { edits.files[name + ".c"] = {{{7, 1, 7, 1}}}; }
  Profile profile() const { return analyse(sampling, question, true, edits); }
  std::vector<std::string> named() const {
    return collect(profile().functions,
                   [](const FunctionChange& one) { return one.function.name; });
  }

  std::mt19937 random{1};
  Sampling sampling;
  ProfileQuestion question{.subject = {"tumbler", {640, 360}}, .growth = 0.3};
  SourceEdits edits;
};

TEST_F(ProfileTest, NoiseSeldomGetsAFunctionNamedAndThreePercentOfAFrameDoes) {
  std::vector<Work> works;
  for (int number = 1; number <= 30; ++number)
    works.push_back({fmt::format("main/f{}", number), 1.2 / number, 1.2 / number});
  question.growth.reset();
  int false_names = 0, right_names = 0;
  for (int trial = 0; trial < 40; ++trial) {
    play(works, 4);
    false_names += named().empty() ? 0 : 1;
  }
  works[9].head_ms += 0.15;
  for (int trial = 0; trial < 10; ++trial) {
    play(works, 4);
    right_names += named() == std::vector<std::string>{"f10"} ? 1 : 0;
  }
  EXPECT_LE(false_names, 1);
  EXPECT_GE(right_names, 9);
}

TEST_F(ProfileTest, ALibrarysTimeGoesToItsCallerAndTheTouchedCallerIsShown) {
  play({{"main/update/sort_units/Qsort/[libc.so.6]", 0.1, 0.4}, {"main/draw", 3, 3}});
  touch("update");
  const Profile found = profile();
  ASSERT_EQ(found.functions.size(), 1);
  EXPECT_NEAR(found.functions[0].delta, 0.3, 0.03);
  EXPECT_NEAR(found.explained.value(), 1, 0.1);
  EXPECT_THAT(
      function_lines(found),
      ElementsAre(testing::EndsWith(
          "sort_units.c:7, in Qsort, called from update, which is changed by this commit")));
  EXPECT_THAT(found.notes, IsEmpty());
}

TEST_F(ProfileTest, WhenNothingThatGrewWasTouchedItSaysWhatWas) {
  play(
      {{"main/find_pair", 0.5, 0.8}, {"main/find_pair/hash_key", 0.05, 0.05}, {"main/draw", 1, 1}});
  touch("draw");
  touch("hash_key");
  edits.changed_files = {"README.md", "hash_key.c"};
  EXPECT_THAT(named(), ElementsAre("find_pair"));
  EXPECT_EQ(profile().touched.at(0).function.name, "hash_key");
  EXPECT_THAT(
      profile().notes,
      ElementsAre("nothing that grew was touched; the change is in hash_key.c:7, README.md"));
}

TEST_F(ProfileTest, CostThatHasOnlyMovedIsNoGrowth) {
  play({{"main/inliner", 0.2, 1.2},
        {"main/inliner/inlined", 1, 0},
        {"main/splitter", 1.2, 0.2},
        {"main/splitter/split_off", 0, 1},
        {"main/world/old_name", 1, 0},
        {"main/world/new_name", 0, 1},
        {"main/guilty", 0.1, 0.4}});
  EXPECT_THAT(named(), ElementsAre("guilty"));
}

TEST_F(ProfileTest, AWorkersTimeIsNotCountedAgainAsTheWaitForIt) {
  play({{"main/join/[wait: lock]", 1, 1.35, Activity::awaiting_help},
        {"job", 1, 1.3, Activity::helping}});
  EXPECT_THAT(named(), ElementsAre("job"));
  play({{"main/present/[wait: GPU]", 1, 1.3, Activity::awaiting_help},
        {"[driver.so]", 2, 2.6, Activity::helping}});
  EXPECT_THAT(named(), ElementsAre("present"));
}

TEST_F(ProfileTest, ANewLockIsTheFaultOfWhoeverTakesIt) {
  play({{"main/log_it/[wait: lock]", 0, 0.3, Activity::awaiting_help},
        {"streamer", 1, 1.3, Activity::helping}});
  touch("log_it");
  EXPECT_THAT(named(), ElementsAre("log_it"));
}

TEST_F(ProfileTest, AFailureOfTheUpdateIsNotBlamedOnDrawing) {
  play({{"main/think", 0.3, 0.6}, {"main/draw", 1, 2, Activity::leading, false}});
  question.metric = Metric::parse("update_ms.median");
  EXPECT_THAT(named(), ElementsAre("think"));
}

TEST_F(ProfileTest, AGameThatDrawsFirstIsStillUnderstood) {
  play({{"main/draw", 1, 1}, {"main/think", 0.3, 0.6, Activity::leading, false}});
  question.metric = Metric::parse("update_ms.median");
  EXPECT_THAT(named(), ElementsAre("think"));
}

TEST_F(ProfileTest, AnEditToTheMainLoopHidesNoOtherAndUnknownSourcesAreNotCalledUntouched) {
  play({{"main/dig", 0.1, 0.4}, {"main/amount", 0.1, 0.1}});
  edits.is_known = false;
  EXPECT_THAT(profile().notes, ElementsAre(HasSubstr("the sources of both builds are needed")));
  touch("main");
  touch("amount");
  EXPECT_THAT(function_lines(profile()), ElementsAre(HasSubstr("dig"), HasSubstr("amount")));
}

TEST_F(ProfileTest, AHitchIsProfiledInItsOwnFrameAndStillCountsForTheMean) {
  play(
      {{"main/draw", 2, 2.3}, {.calls = "main/autosave", .base_ms = 0, .head_ms = 10, .frame = 17}},
      3);
  EXPECT_THAT(named(), ElementsAre("draw", "autosave"));
  question.metric = Metric::frame_ms(Statistic::max);
  question.growth = 10;
  EXPECT_THAT(named(), ElementsAre("autosave"));
  EXPECT_THAT(profile().hitch_frames, ElementsAre(17));
  EXPECT_NEAR(profile().functions.at(0).delta, 10, 1.5);
}

TEST_F(ProfileTest, SamplingStopsOnceTheGrowthIsExplainedOrPlainlyAbsent) {
  play({{"main/guilty", 0.1, 0.4}}, 2);
  EXPECT_TRUE(is_answered(sampling, question));
  question.growth = 1;
  EXPECT_FALSE(is_answered(sampling, question));
  play({{"main/innocent", 0.1, 0.1}}, 2);
  EXPECT_TRUE(is_answered(sampling, question));
}

TEST_F(ProfileTest, StacksAndTreesAreBounded) {
  std::string deep = "main";
  for (int depth = 0; depth < 500; ++depth) deep += fmt::format("/f{}", depth);
  EXPECT_EQ(stack_of(deep)->size(), StackTable::max_depth);
  EXPECT_EQ(stack_of(deep)->back()->function.name, "f499");

  SampledFrame frame;
  for (int number = 1; number <= 3000; ++number)
    frame.head.push_back({stack_of(fmt::format("main/f{}", number)), 1.0 * number});
  const std::vector<CallNode> tree = call_tree({&frame, 1}, {});
  EXPECT_EQ(tree.size(), max_call_nodes);
  EXPECT_EQ(tree.at(1).head, 3000 * 3001 / 2);
}

TEST_F(ProfileTest, NamesStayTextInEveryReportAndSurviveJson) {
  play({{"main/a;b\n::error::<x>|`,%\x1b", 0.1, 0.4}});
  const perfd::Run run;
  Report report{run, run};
  report.comparison.verdict = Verdict::fail;
  report.comparison.changes = {{.subject = question.subject,
                                .metric = question.metric,
                                .budget = Budget{},
                                .verdict = Verdict::fail,
                                .base = 1,
                                .head = 1.3}};
  attach(profile(), report.comparison);

  const std::string annotations = verdict_annotations(report);
  EXPECT_THAT(annotations,
              testing::StartsWith("::error file=a;b%0A%3A%3Aerror%3A%3A<x>|`%2C%25%1B.c,line=7,"));
  EXPECT_EQ(std::ranges::count(annotations, '\n'), 1);
  EXPECT_THAT(folded_stacks(profile(), ProfileSide::head),
              testing::MatchesRegex("main thread;main;[^;\n]+ [0-9]+\n"));
  EXPECT_THAT(verdict_markdown(report), Not(testing::ContainsRegex("<x>|\n::error")));
  EXPECT_THAT(verdict_junit(report), Not(HasSubstr("<x>")));
  EXPECT_THAT(verdict_text(report, false, {}), Not(testing::ContainsRegex("\x1b|\n::error")));
  const Json json = profile();
  EXPECT_EQ(Json(json.get<Profile>()), json);
}

}  // namespace
}  // namespace perfd
