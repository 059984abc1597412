#include "perfctl/first_suite.hpp"

#include <algorithm>

#include "perfctl/console.hpp"
#include "perfd/driver/game.hpp"
#include "perfd/stats/statistics.hpp"

namespace perfd::cli {
namespace {

/// A rung that is slower is left out, with those above it.
constexpr double slowest_rung_ms = 50;
constexpr int probe_frames = 5;
/// Both builds play each frame, and a fifth as many to warm up.
constexpr double plays_of_a_frame = 2 * 1.2;

/// As many frames as take `round_ms`, in tens.
Settings settings_for(double round_ms, double frame_ms, int fewest, int most) {
  const double fitting = round_ms / (plays_of_a_frame * std::max(frame_ms, 1e-3));
  const int frames = static_cast<int>(std::clamp<double>(fitting, fewest, most)) / 10 * 10;
  return {.warmup_frames = std::max(frames / 5, 10), .frames = frames};
}

FirstSuite fit_adapted_suite(Game& game, Size size, const Monitor& monitor) {
  Suite suite{.entities = {}, .sizes = {size}};
  double frame_of_each_ms = 0;
  const auto try_cases = [&](std::optional<int> entities) {
    std::vector<double> times;
    for (const SceneInfo& scene : game.info().scenes) {
      if (scene.ladder != entities.has_value()) continue;
      const Case subject{scene.name, size, entities};
      monitor.report({"trying the scenes", to_string(subject)});
      game.set_up(subject);
      game.warm_up(probe_frames);
      times.push_back(game.begin_recording().value());
    }
    return times;
  };
  for (const double ms : try_cases(std::nullopt)) frame_of_each_ms += ms;
  for (const int rung : {100, 1000, 10'000}) {
    std::vector<double> times;
    try {
      times = try_cases(rung);
    } catch (const Error& error) {
      if (suite.entities.empty()) throw;
      print_note(fmt::format("Leaving out {} entities: {}", rung, error.what()));
      break;
    }
    if (times.empty() || (std::ranges::max(times) > slowest_rung_ms && !suite.entities.empty()))
      break;
    suite.entities.push_back(rung);
    for (const double ms : times) frame_of_each_ms += ms;
  }
  for (const SceneInfo& scene : game.info().scenes) suite.scenes.push_back(scene.name);
  // The budgets are fitted to 22 rounds, so this keeps a gate to a few minutes.
  constexpr double round_ms = 8000;
  suite.settings = settings_for(round_ms, frame_of_each_ms, 20, 100);
  return {game.name(), suite};
}

FirstSuite fit_wrapped_suite(Game& game, Size size, const Monitor& monitor) {
  // The play that is recorded later is heavier, and has frames to skip.
  constexpr double round_ms = 4000, all_rounds_ms = 24'000;
  monitor.report({"trying the game"});
  game.set_up({only_scene, size});
  game.warm_up(probe_frames);
  game.begin_recording();
  game.record(probe_frames);
  const Round round = game.finish_case();
  const double frame_ms = median(round.channels.at("frame_ms"));

  // It lists no scenes, so that recorded ones join it. Starting is what costs, so it plays on for
  // longer than a game that starts once.
  const Settings settings = settings_for(round_ms, frame_ms, 30, 200);
  const double whole_round_ms =
      2 * round.launch_ms.value_or(0) + plays_of_a_frame * settings.frames * frame_ms;
  return {.suite = {.entities = {}, .sizes = {round.framebuffer}, .settings = settings},
          .rounds = static_cast<std::size_t>(std::clamp(all_rounds_ms / whole_round_ms, 3.0, 6.0))};
}

}  // namespace

FirstSuite fit_suite(const Build& build, Size size, const Testbed& testbed) {
  Game game{build, {}, testbed};
  return (build.config.wrap ? fit_wrapped_suite : fit_adapted_suite)(game, size, testbed.monitor);
}

}  // namespace perfd::cli
