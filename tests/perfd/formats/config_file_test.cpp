#include "perfd/formats/config_file.hpp"

#include "tests/support/checks.hpp"

namespace perfd {
namespace {

const std::string start = "name = 'game'\nrun = './game'\n";

TEST(ConfigFile, TheProjectsOwnHasAFullLadderOfThirteenRungs) {
  const Config config = load_config(PROJECT_ROOT);
  const std::vector<int>& rungs = config.suite("full").entities;
  EXPECT_EQ(rungs.size(), 13U);
  EXPECT_EQ(rungs.front(), 1);
  EXPECT_EQ(rungs.back(), 10'000);
  EXPECT_EQ(config.suite("huge").entities.back(), 100'000);
}

TEST(ConfigFile, ReadsASuiteAndGivesEachLimitItsOwnBudget) {
  const Config config = parse_config(start + R"(timeout_s = 1.5
[suites.default]
sizes = ["640x360", "320x180"]
entities = [10]
params = { fog = true }
env = { MODE = "fast" }
[[budgets]]
scope = "update/ai"
metric = "scope_ms.p95"
max_increase = "2.5%"
max = 1
)");
  EXPECT_EQ(config.timeout.count(), 1.5);
  const Suite& suite = config.suite("default");
  EXPECT_EQ(suite.settings.params, R"({"fog":true})");
  EXPECT_EQ(suite.settings.env.at("MODE"), "fast");
  const std::vector<Case> cases = suite.cases({{{"pause", false}, {"horde", true}}});
  ASSERT_EQ(cases.size(), 4U);
  EXPECT_EQ(to_string(cases.front()), "horde/10 at 320x180");
  EXPECT_EQ(to_string(cases.back()), "pause at 640x360");
  ASSERT_EQ(config.budgets.size(), 2U);
  EXPECT_EQ(config.budgets[0].describe_limit(), "+2.5%");
  EXPECT_EQ(config.budgets[1].describe_limit(), "max 1");
  EXPECT_EQ(config.budgets[1].metric.label(), "update/ai scope_ms.p95");
}

TEST(ConfigFile, AChannelsTableDescribesItsMetrics) {
  const Config config = parse_config(start + R"([[budgets]]
metric = "fps.median"
max_decrease = "3%"
[channels]
fps = { better = "higher" }
wait = { unit = "us" }
hits = { better = "higher", measured = "exact" }
)");
  EXPECT_EQ(config.budgets.at(0).describe_limit(), "-3%");
  EXPECT_EQ(config.budgets[0].metric.quantity, (Quantity{"", Better::higher, Measured::time}));
  EXPECT_EQ(config.channels.at("wait"), (Quantity{"us", Better::lower, Measured::time}));
  EXPECT_EQ(config.channels.at("hits"), (Quantity{"", Better::higher, Measured::exact}));
}

TEST(ConfigFile, AByteOrderMarkAndCrLfChangeNothing) {
  const Config config =
      parse_config("\xEF\xBB\xBFname = 'game'\r\nrun = 'x'\r\n\r\n[suites.a]\r\nframes = 7\r\n");
  EXPECT_EQ(config.name, "game");
  EXPECT_EQ(config.suite("a").settings.frames, 7);
}

std::string dotted_key(int dots) {
  std::string key = "a";
  for (int dot = 0; dot < dots; ++dot) key += ".a";
  return key;
}

TEST(ConfigFile, AMistakeNamesItsLineItsKeyAndAWayForward) {
  const std::string budget = "[[budgets]]\nmetric = 'frame_ms.p95'\n";
  const std::vector<std::pair<std::string, std::string>> mistakes{
      {"biuld = 'make'", R"(perf.toml:3: unknown key "biuld"; try "build")"},
      {"[suites.default]\nfrmaes = 5",
       R"(:4: unknown key "frmaes" in suites.default; try "frames")"},
      {"[suites.default]\nframes = 0", ":4: suites.default.frames is 0; expected a whole number"},
      {"[suites.a]\nsizes = ['1x1',\n'640*360']",
       R"(:5: suites.a.sizes[1] is "640*360"; expected)"},
      {"[suites.a]\nsizes = ['99999x1']", ":4: \"99999x1\" is not a size"},
      {"[suites.a]\nsizes = ['" + std::string(100'000, '1') + "']", "expected a size"},
      {"[budgets]\nmetric = 'x'", "[[budgets]]"},
      {budget, ":3: budgets[0] is"},
      {budget + "max_increse = 1",
       R"(:5: unknown key "max_increse" in budgets[0]; try "max_increase")"},
      {budget + "max_increase = '3'",
       ":5: budgets[0].max_increase is \"3\"; expected a percentage"},
      {budget + "max = nan", ":5: dates, times, inf and nan"},
      {budget + "max = 1\nignore_below_ms = 1", ":6: `ignore_below_ms` goes with"},
      {"[[budgets]]\nmax = 1", ":3: budgets[0] lacks \"metric\""},
      {"[[budgets]]\nmetric = 'frame_ms.meen'\nmax = 1",
       R"(:4: no metric "frame_ms.meen"; try "frame_ms.mean")"},
      {"[[budgets]]\nmetric = 'setup_sm'\nmax = 1", "try \"setup_ms\""},
      {"[[budgets]]\nmetric = 'scope_ms.max'\nmax = 1", "needs a scope"},
      {"[[budgets]]\nmetric = 'smooth_60_up_to'\nmax_increase = 1", "use `min`"},
      {"[[budgets]]\nmetric = 'fps.mean'\nmax_decrease = 1",
       R"(set better = "higher" in [channels.fps])"},
      {"[channels.fps]\nbetter = 'higher'\n[[budgets]]\nmetric = 'fps.mean'\nmax_increase = 1",
       ":7: higher is better for fps.mean"},
      {"[channels.fps]\nbetter = 'more'", ":4: channels.fps.better is \"more\""},
      {"[channels.frame_ms]\nbetter = 'higher'", ":3: frame_ms is always a time"},
      {"run = 'again'", "perf.toml:3: "},
      {"x = " + std::string(100, '[') + std::string(100, ']'), "nested over"},
      {std::string(300'000, '#'), "over the limit"},
      {dotted_key(9'000) + " = 1", "nested over"},
      {dotted_key(120'000) + " = 1", "over the limit of 10000 dots"},
  };
  for (const auto& mistake : mistakes) {
    EXPECT_TRUE(contains(error_of([&] { parse_config(start + mistake.first); }), mistake.second));
  }
  EXPECT_EQ(error_of([] { parse_config("run = 'x'"); }), "perf.toml: it lacks \"name\"");
}

TEST(ConfigFile, ABudgetMustMatchACaseOfSomeSuite) {
  const auto error = [](const std::string& narrowing) {
    const Config config =
        parse_config(start + "[suites.default]\n[suites.big]\nentities = [5000]\n" +
                     "[[budgets]]\nmetric = 'frame_ms.max'\nmax = 1\n" + narrowing);
    return error_of([&] { config.require_budgets_match({{{"horde", true}}}); });
  };
  EXPECT_EQ(error("entities = 5000"), "no error");
  EXPECT_TRUE(
      contains(error("entities = 7"), "perf.toml:6: the budget on frame_ms.max matches no"));
  EXPECT_TRUE(contains(error("scene = 'hoard'"), "try \"horde\""));
}

}  // namespace
}  // namespace perfd
