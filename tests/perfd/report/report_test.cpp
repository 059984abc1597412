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

TEST(Trace, FramesTooCloseToTellApartShareOneBin) {
  const std::vector<Round> rounds{{.channels = {{"frame_ms", {0, 5e-324}}}}};
  EXPECT_EQ(to_text(trace_json(rounds)["histogram"]["counts"]), "[2]");
}

}  // namespace
}  // namespace perfd
