#include "perfd/formats/run_file.hpp"

#include <random>

#include "tests/support/checks.hpp"
#include "tests/support/runs.hpp"

namespace perfd {
namespace {

Run sample_run() {
  Round round = flat_round({{"frame_ms", 4.25}, {"draw_calls", 9}}, {{"update/ai", 0.5}});
  round.setup_ms = 12.5;
  round.state_hash = "beef";
  Run run = stored_run({round, round});
  round.busiest_thread = 0.5;
  round.launched_second = round.crowded = true;
  add_case(run, {"pause \"menu\" <é>", {64, 64}}, {round}, Pace::lockstep);
  run.commit = std::string(40, 'a');
  run.dirty = true;
  run.cases.at(horde()).picture = std::string{"\x89PNG\0", 5};
  run.machine = {"CPU", 2, 4096, "Linux"};
  run.settings = {3, 10, 7, R"({"fog":[1,2]})", {{"MODE", "fast"}}};
  return run;
}

TEST(RunFile, EveryFrameSurvivesTheRoundTripExactly) {
  std::mt19937_64 random{1};
  for (int trial = 0; trial < 20; ++trial) {
    perfd::Run run = sample_run();
    for (double& value : run.cases.at(horde()).alone[0].channels["frame_ms"]) {
      value =
          std::ldexp(static_cast<double>(random() >> 11U), -static_cast<int>(10 + random() % 60));
    }
    ASSERT_TRUE(parse_run(serialize_run(run), "run") == run);
  }
}

TEST(RunFile, DamageIsNamed) {
  const std::vector<std::array<std::string, 3>> damage{
      {R"("format":1)", R"("format":2)", "needs a newer perfd"},
      {R"("project":"game",)", "", "lacks \"project\""},
      {"[4.25,", "[\"4\",", "cases[0].rounds[0].channels.frame_ms[0] is \"4\""},
      {"[4.25,", "[-4,", "in horde/100 at 320x180, channel \"frame_ms\" holds -4"},
      {"[4.25,", "[1e999,", "overflow"},
      {"[9,", "[", "\"draw_calls\" has 9 numbers for 10 frames"},
      {"draw_calls", "draws", "some frames of the case but not for others"},
      {"aaaa", "", "expected a full commit hash"},
      {"[1,2]", std::string(40, '[') + std::string(40, ']'), "nests over 32"},
  };
  for (const auto& [from, to, message] : damage) {
    std::string text = serialize_run(sample_run());
    text.replace(text.find(from), from.size(), to);
    EXPECT_TRUE(contains(error_of([&] { parse_run(text, "a.json"); }), message));
  }
}

TEST(RunFile, AnyOneChangedByteGivesARunOrOurOwnError) {
  const std::string clean = serialize_run(sample_run());
  const std::string_view bytes = "0-e.\"[]{}:,nt\\\xFF";
  std::mt19937 random{1};
  for (int trial = 0; trial < 500; ++trial) {
    std::string text = clean;
    text[random() % text.size()] = bytes[random() % bytes.size()];
    const std::string error = error_of([&] { parse_run(text, "a.json"); });
    ASSERT_TRUE(error == "no error" || error.starts_with("a.json is not a valid")) << error;
  }
}

}  // namespace
}  // namespace perfd
