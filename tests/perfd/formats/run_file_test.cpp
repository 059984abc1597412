#include "perfd/formats/run_file.hpp"

#include <random>

#include <nlohmann/json.hpp>

#include "perfd/formats/run_view.hpp"
#include "schemas/schemas.hpp"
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

/// The run as it is written out again, or the error.
std::string outcome_of(const std::function<Run()>& read) {
  try {
    return serialize_run(read());
  } catch (const Error& error) {
    return error.what();
  }
}

testing::AssertionResult view_agrees_with_tree(const std::string& text) {
  const std::string by_view = outcome_of([&] { return parse_run(text, "it"); });
  const std::string by_tree =
      outcome_of([&] { return read_run(parse_run_json(text, "it"), "it"); });
  if (by_view == by_tree) return testing::AssertionSuccess();
  return testing::AssertionFailure() << text << "\ngives " << by_view << "\nand " << by_tree;
}

std::string sample_with(const std::string& from, const std::string& to) {
  std::string text = serialize_run(sample_run());
  return text.replace(text.find(from), from.size(), to);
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
    const std::string text = sample_with(from, to);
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
    ASSERT_TRUE(view_agrees_with_tree(text));
  }
}

TEST(RunFile, NumbersAreReadAsTheParserReadsThem) {
  for (const char* number : {"0",
                             "-0",
                             "-0.0",
                             "-3",
                             "1E2",
                             "1e+2",
                             "25e-1",
                             "0.1",
                             "1e15",
                             "1000000000000001",
                             "1e-999",
                             "4.9e-324",
                             "123456789.012345",
                             "0.30000000000000004",
                             "18446744073709551617",
                             " 1\r\n",
                             "01",
                             "-",
                             "+1",
                             ".5",
                             "1.",
                             "1e",
                             "1e+",
                             "0x1",
                             "1 1",
                             "NaN",
                             "inf",
                             "[1]",
                             "\"]\"",
                             ""}) {
    for (const std::string before : {"[4.25", "[9", "[0.5", ":12.5"})
      EXPECT_TRUE(view_agrees_with_tree(sample_with(before, before.substr(0, 1) + number)));
  }
}

TEST(RunFile, EachFieldOfARoundIsHeldToTheSchema) {
  const Json schema = parse_json(schemas::run)["definitions"]["rounds"];
  Json values = parse_json(R"([null, true, -1, 0, 1e15, 2e15, "", "8x8", "08x8", "8x08", "8x99999",
                               [], {}, {"frame_ms": []}, {"frame_ms": 1}, {"": [1]}])");
  for (const std::size_t length : {200, 201, 500, 501}) {
    std::string accents;
    for (std::size_t letter = 0; letter < length; ++letter) accents += "é";
    values.insert(values.end(), {accents, std::string(length, 'a')});
    values.push_back({{std::string(length, 'a'), Json::array({1})}});
  }
  Json file = parse_json(serialize_run(stored_run(rounds_at({1}))));
  const Json round = parse_json(R"({"channels": {"frame_ms": [1]}})");
  const auto try_rounds = [&](const Json::array_t& rounds) {
    file["cases"][0]["rounds"] = rounds;
    EXPECT_TRUE(view_agrees_with_tree(to_text(file)));
  };
  for (const auto& [key, rule] : schema["items"]["properties"].items()) {
    Json changed = round;
    for (const Json& value : values) {
      changed[key] = value;
      try_rounds({changed});
    }
    if (!rule.contains("maxProperties")) continue;
    changed[key] = round["channels"];
    for (const std::size_t extra : {0, 1}) {
      while (changed[key].size() < rule["maxProperties"].get<std::size_t>() + extra)
        changed[key][std::to_string(changed[key].size())] = Json::array({1});
      try_rounds({changed});
    }
  }
  const std::size_t most = schema["maxItems"];
  for (const std::size_t count : {std::size_t{0}, most, most + 1})
    try_rounds(Json::array_t(count, round));
}

TEST(RunFile, RepeatedKeysAndDeepUnknownFieldsAreReadAsTheParserReadsThem) {
  for (const std::string key : {"cases", "rounds", "channels", "frame_ms", "setup_ms", "picture"}) {
    const auto after = [&](const std::string& other_key, const std::string& value) {
      const std::string quoted = fmt::format(R"("{}":)", key);
      return sample_with(quoted, fmt::format(R"("{}":{},{})", other_key, value, quoted));
    };
    for (const char* earlier : {"[]", "{}", "[1]", "[1,]", R"({"a":[x]})", "\"text\""})
      EXPECT_TRUE(view_agrees_with_tree(after(key, earlier)));
    for (std::size_t depth = 26; depth <= max_json_depth; ++depth) {
      const std::string nest = std::string(depth, '[') + std::string(depth, ']');
      EXPECT_TRUE(view_agrees_with_tree(after("new", nest)));
    }
  }
}

TEST(RunFile, AFileAsOtherToolsSaveItNeedsNoTree) {
  Json json = parse_json(serialize_run(sample_run()));
  json["cases"][0]["rounds"][0]["scopes"]["\"é\""] = Series(10, 1e-7);
  json["cases"][0]["rounds"][0]["new"] = {{"text", "]}"}};
  for (const bool is_ascii : {true, false}) {
    const std::string text = "\xEF\xBB\xBF" + json.dump(1, '\t', is_ascii) + "\r\n";
    EXPECT_TRUE(view_agrees_with_tree(text));
    EXPECT_EQ(RunView(text, "it").text().end(), std::string_view{text}.end());
  }
}

}  // namespace
}  // namespace perfd
