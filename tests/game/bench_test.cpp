#include "perfd/bench.hpp"

#include <memory>
#include <sstream>
#include <thread>

#include "perfd/formats/file.hpp"
#include "perfd/formats/protocol.hpp"
#include "perfd/formats/run_file.hpp"
#include "perfd/frame_profile.hpp"
#include "tests/support/checks.hpp"

namespace perfd {
namespace {

using bench::Scope;

const std::string setup = R"({"op":"setup","scene":"swarm","width":4,"height":2,"seed":1})";

bench::Game game_with(std::function<void()> update) {
  const auto accept_size = [](const bench::Setup& asked) { return asked.size; };
  return {"test", "none", {{"swarm", true, accept_size, std::move(update)}}};
}

/// The replies, without their markers. The greeting is first.
std::vector<std::string> talk(const bench::Game& game, const std::vector<std::string>& requests) {
  std::stringstream input;
  std::stringstream output;
  for (const std::string& request : requests) input << request << '\n';
  EXPECT_EQ(bench::serve(game, input, output), 0);
  std::vector<std::string> replies;
  for (std::string line; std::getline(output, line);) {
    EXPECT_TRUE(line.starts_with(protocol::reply_marker));
    replies.push_back(line.substr(protocol::reply_marker.size()));
  }
  return replies;
}

Round play(const bench::Game& game, std::size_t frames) {
  return protocol::read_step_reply(talk(game, {setup, protocol::step_request(frames)})[2], frames);
}

TEST(Bench, GreetsWithItsScenesAndStopsAtQuit) {
  const auto replies = talk(game_with({}), {protocol::quit_request(), setup});
  ASSERT_EQ(replies.size(), 1U);
  const GameInfo info = protocol::read_greeting(replies[0]).info;
  EXPECT_EQ(info.scenes, (std::vector<SceneInfo>{{"swarm", true}}));
  EXPECT_TRUE(info.debug) << "this file is compiled without optimisation";
}

TEST(Bench, HandsTheCaseToTheSceneAndReportsTheSizeThatItGot) {
  bench::Setup seen;
  bench::Game game = game_with({});
  game.scenes[0].setup = [&](const bench::Setup& asked) {
    seen = asked;
    return bench::Size{8, 6};
  };
  const Settings settings{.seed = 9, .params = R"({"fog":true,"level":"marsh"})"};
  const auto replies = talk(game, {protocol::setup_request({"swarm", {4, 3}, 50}, settings)});
  EXPECT_EQ(protocol::read_setup_reply(replies[1]), (Size{8, 6}));
  EXPECT_EQ(seen.entities, 50);
  EXPECT_EQ(seen.seed, 9U);
  EXPECT_EQ(seen.params, (decltype(seen.params){{"fog", "true"}, {"level", "marsh"}}));
}

TEST(Bench, ScopesNestUnderTheirPhaseAndAreZeroWhenTheyDoNotRun) {
  int frame = 0;
  const Round round = play(game_with([&] {
                             const Scope outer{"ai"};
                             if (++frame == 2) const Scope inner{"path"};
                           }),
                           3);
  ASSERT_EQ(round.scopes.size(), 2U);
  const Series& path = round.scopes.at("update/ai/path");
  EXPECT_EQ(path[0], 0);
  EXPECT_EQ(path[2], 0);
  EXPECT_LE(path[1], round.scopes.at("update/ai")[1]);
  EXPECT_LE(round.scopes.at("update/ai")[1], round.channels.at("frame_ms")[1]);
}

TEST(Bench, AFrameProfileListsTheLastFramesScopesWithTheirCalls) {
  bench::FrameProfile profile;
  for (const int calls : {5, 3}) {
    profile.begin_frame();
    {
      const Scope outer{calls == 5 ? "earlier" : "outer"};
      for (int call = 0; call < calls; ++call) const Scope inner{"inner"};
    }
    profile.end_frame();
  }
  ASSERT_EQ(profile.scopes().size(), 2U);
  const bench::ScopeTime& inner = profile.scopes()[1];
  EXPECT_STREQ(profile.scopes()[0].name, "outer");
  EXPECT_EQ(std::pair(inner.depth, inner.calls), std::pair(1, 3));
  EXPECT_EQ(bench::detail::active_profiler, nullptr);
}

TEST(Bench, AScopeOnAnotherThreadIsIgnored) {
  const auto on_a_thread = [] { std::thread{[] { const Scope scope{"worker"}; }}.join(); };
  EXPECT_TRUE(play(game_with(on_a_thread), 1).scopes.empty());
}

TEST(Bench, CountsTheGamesAllocationsAndNoneOfItsOwn) {
  int frame = 0;
  std::unique_ptr<char[]> block;
  const Round round = play(game_with([&] {
                             const Scope scope{"first seen inside a frame"};
                             if (++frame == 2) block = std::make_unique<char[]>(2048);
                           }),
                           3);
  EXPECT_EQ(round.channels.at("allocations"), (Series{0, 1, 0}));
  EXPECT_EQ(round.channels.at("allocated_kb"), (Series{0, 2, 0}));
}

TEST(Bench, ReadsCountersAfterEachFrame) {
  int ticks = 0;
  bench::Game game = game_with([&] { ++ticks; });
  game.counters = {{"ticks", [&] { return ticks; }}};
  EXPECT_EQ(play(game, 3).channels.at("ticks"), (Series{1, 2, 3}));
}

void nest(int depth) {
  const Scope scope{"again"};
  if (depth > 0) nest(depth - 1);
}

TEST(Bench, SaysWhenScopesOverflow) {
  EXPECT_TRUE(contains(error_of([] { play(game_with([] { nest(300); }), 1); }), "256 scopes"));
}

TEST(Bench, AnswersBadRequestsWithErrorsAndCarriesOn) {
  const auto replies =
      talk(game_with([] { throw std::runtime_error{"out of fuel"}; }),
           {"{", protocol::step_request(1), R"({"op":"dance"})", setup, protocol::step_request(1)});
  ASSERT_EQ(replies.size(), 6U);
  EXPECT_TRUE(contains(replies[1], "parse error"));
  EXPECT_EQ(replies[2], R"({"error":"no scene is set up"})");
  EXPECT_TRUE(contains(replies[3], "dance"));
  EXPECT_EQ(replies[5], R"({"error":"out of fuel"})");
}

TEST(Bench, CapturesTheHashAndThePicture) {
  const ScratchFolder folder;
  bench::Game game = game_with({});
  game.scenes[0].state_hash = [] { return 0xBEEFU; };
  game.scenes[0].pixels = [] { return bench::Image{{1, 1}, {'r', 'g', 'b'}}; };
  const auto replies = talk(game, {setup, protocol::capture_request(folder / "frame")});
  const protocol::Capture capture = protocol::read_capture_reply(replies[2]);
  EXPECT_EQ(capture.state_hash, "000000000000beef");
  EXPECT_TRUE(capture.has_image);
  EXPECT_EQ(read_file(folder / "frame", 100), "P6\n1 1\n255\nrgb");
}

TEST(Bench, TheStandAloneReportWritesAValidRunFile) {
  const ScratchFolder folder;
  int ticks = 0;
  std::ostringstream table;
  bench::report(game_with([&] { ++ticks; }),
                {"before", folder / "run", {4, 2}, {1, 10}, /*warmup=*/2, /*frames=*/5, 3}, table);
  EXPECT_EQ(ticks, 2 * 3 * (2 + 5));
  EXPECT_TRUE(contains(table.str(), "swarm 10"));
  const perfd::Run run = parse_run(read_file(folder / "run", 1 << 20), "run");
  EXPECT_EQ(run.label, "before");
  EXPECT_EQ(run.cases.at({"swarm", {4, 2}, 10}).alone.size(), 3U);
}

}  // namespace
}  // namespace perfd
