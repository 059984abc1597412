#include <nlohmann/json.hpp>

#include "perfd/explain/compare.hpp"
#include "perfd/report/numbers.hpp"
#include "perfd/report/phrases.hpp"
#include "perfd/report/render.hpp"
#include "perfd/report/table.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/runs.hpp"

namespace perfd {
namespace {

TEST(Table, AlignsWideTextAndDropsEmptyColumns) {
  Table table{{{"name", Table::left}, {"unused"}, {"ms"}}};
  table.add_row({{"嵐の夜"}, {}, {"4.10"}});
  table.add_row({{"é"}, {}, {"12.00"}});
  EXPECT_EQ(table.render({}), "  name       ms\n  嵐の夜   4.10\n  é       12.00\n");
}

TEST(Painter, ColoursOnlyATerminalAndLetsNoEscapeThrough) {
  EXPECT_EQ(Painter{}("a\x1b[2Jb", Tone::bad), "a [2Jb");
  EXPECT_EQ(Painter{true}("ok", Tone::good), "\x1b[32mok\x1b[0m");
}

TEST(Numbers, KeepAboutThreeDigits) {
  EXPECT_EQ(format_number(24), "24");
  EXPECT_EQ(format_number(4.104), "4.10");
  EXPECT_EQ(format_number(1830.4), "1830");
  EXPECT_EQ(format_change(0.071), "+7.1%");
  EXPECT_EQ(format_duration(std::chrono::seconds{185}), "3 min 05 s");
}

TEST(Csv, ASceneNameStaysTextInASpreadsheet) {
  perfd::Run run;
  add_case(run, {"=SUM(\"a\",1)", {2, 2}}, rounds_at({4}));
  EXPECT_TRUE(contains(run_csv(summarize(run)), "\n\"'=SUM(\"\"a\"\",1)\",,2x2,1,10,4,"));
}

TEST(Phrases, AnInconclusiveVerdictSaysWhatCouldHaveBeenSeen) {
  const Comparison comparison =
      compare(paired_run(rounds_at({4, 4, 4, 4, 4})), paired_run(rounds_at({4, 4.2, 4.1, 4.3, 4})),
              budgets("metric = 'frame_ms.median'\nmax_increase = '3%'"));
  EXPECT_TRUE(contains(headline(comparison), "after 5 rounds it may be anywhere from -"));
  EXPECT_TRUE(contains(headline(comparison), "only a rise past +"));
}

TEST(Trace, RoundsMayDifferInLengthAndInScopes) {
  std::vector<Round> rounds = rounds_at({4, 4, 4});
  for (Round& round : rounds) round.channels["frame_ms"][3] = 12;
  rounds[0].channels["frame_ms"].resize(12, 4);
  rounds[0].scopes["save"] = Series(12);
  rounds[0].scopes["save"][3] = 8;
  const auto run = stored_run(rounds);
  const Samples all{run, horde(), Pace::alone};
  const auto slow_frame = [&](const Samples& chosen) {
    return trace_json(run.cases.at(horde()), chosen)["slow_frames"].at(0);
  };
  EXPECT_EQ(slow_frame(all)["scope"], nullptr);
  EXPECT_EQ(slow_frame(all.only_round(0))["scope"], "save");
  EXPECT_EQ(frame_json(rounds, 11)["channels"][0]["value"], 4);
}

TEST(Trace, ThePaceWithMostRoundsSaysWhetherASlowFrameRecurs) {
  std::vector<Round> rounds = rounds_at({4, 4, 4});
  for (Round& round : rounds) round.channels["frame_ms"][3] = 12;
  auto run = stored_run({rounds[0]});
  CaseRecord& record = run.cases.at(horde());
  record.one_core = rounds;
  record.alone[0].channels["frame_ms"][7] = 20;
  const Json slow = trace_json(record, {run, horde(), Pace::alone})["slow_frames"];
  EXPECT_EQ(slow.at(0)["frame"], 7);
  EXPECT_EQ(slow.at(0)["recurs"], false);
  EXPECT_EQ(slow.at(1)["recurs"], true);
}

TEST(Trace, FramesTooCloseToTellApartShareOneBin) {
  const std::vector<Round> rounds{{.channels = {{"frame_ms", {0, 5e-324}}}}};
  EXPECT_EQ(to_text(trace_json(rounds)["histogram"]["counts"]), "[2]");
}

}  // namespace
}  // namespace perfd
