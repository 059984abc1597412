#include "perfctl/first_suite.hpp"

#include <algorithm>

#include "perfctl/console.hpp"
#include "perfd/driver/game.hpp"
#include "perfd/stats/statistics.hpp"
#include "perfd/support/collect.hpp"

namespace perfd::cli {
namespace {

/// A ladder ends below a rung that is slower.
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

/// Of one frame of each of some cases.
struct Probed {
  double sum_ms = 0, longest_ms = 0;
};

Probed probe(Game& game, const Suite& suite, std::optional<int> entities, const Monitor& monitor) {
  Probed probed;
  for (Case subject : suite.cases(game.info().scenes)) {
    if (subject.entities.has_value() != entities.has_value()) continue;
    subject.entities = entities;
    monitor.report({"trying the scenes", to_string(subject)});
    game.set_up(subject);
    game.warm_up(probe_frames);
    const double ms = game.begin_recording().value();
    probed = {probed.sum_ms + ms, std::max(probed.longest_ms, ms)};
  }
  return probed;
}

/// Three rungs are the fewest that can show a cost that grows faster than the count. Returns the
/// highest ladder that the game can bear, and about what a frame of each of its cases takes.
std::pair<std::vector<int>, double> fit_ladder(Game& game, const Suite& suite,
                                               const Monitor& monitor) {
  const Probed hundred = probe(game, suite, 100, monitor);
  std::pair<std::vector<int>, double> fitted{{10, 30, 100}, 3 * hundred.sum_ms};
  double below_ms = hundred.sum_ms;
  for (const std::vector<int>& ladder : {std::vector{100, 300, 1000}, {100, 1000, 10'000}}) {
    Probed top;
    try {
      top = probe(game, suite, ladder.back(), monitor);
    } catch (const Cancelled&) {
      throw;
    } catch (const Error& error) {
      print_note(fmt::format("Leaving out {} entities: {}", ladder.back(), error.what()));
      break;
    }
    // Where even an empty frame is slow, as in a software renderer, the entities are not to blame.
    if (top.longest_ms > std::max(slowest_rung_ms, 2 * hundred.longest_ms)) break;
    fitted = {ladder, hundred.sum_ms + std::exchange(below_ms, top.sum_ms) + top.sum_ms};
  }
  return fitted;
}

FirstSuite fit_adapted_suite(Game& game, Size size, const std::vector<std::string>& scenes,
                             const Monitor& monitor) {
  const std::vector<SceneInfo> offered = game.info().scenes;
  FirstSuite first{game.name(), {.scenes = scenes, .entities = {100}, .sizes = {size}}};
  Suite& suite = first.suite;
  if (suite.scenes.empty()) suite.scenes = game.suggested_scenes();
  if (suite.scenes.empty()) suite.scenes = collect(offered, &SceneInfo::name);
  suite.require_scenes(offered);
  bool has_ladder = false;
  for (const SceneInfo& scene : offered) {
    const bool is_chosen = std::ranges::count(suite.scenes, scene.name) > 0;
    has_ladder |= is_chosen && scene.ladder;
    if (!is_chosen) first.other_scenes.push_back(scene.name);
  }

  const double plain_ms = probe(game, suite, std::nullopt, monitor).sum_ms;
  double ladder_ms = 0;
  if (has_ladder) {
    std::tie(suite.entities, ladder_ms) = fit_ladder(game, suite, monitor);
  } else {
    suite.entities.clear();
  }
  // The budgets are fitted to 22 rounds, so this keeps a gate to a few minutes.
  constexpr double round_ms = 8000;
  suite.settings = settings_for(round_ms, plain_ms + ladder_ms, 20, 100);
  return first;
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

FirstSuite fit_suite(const Build& build, Size size, const std::vector<std::string>& scenes,
                     const Testbed& testbed) {
  Game game{build, {}, testbed};
  if (build.config.wrap) {
    if (!scenes.empty()) throw Error{"--scene is for a game with an adapter, and this has none"};
    return fit_wrapped_suite(game, size, testbed.monitor);
  }
  FirstSuite first = fit_adapted_suite(game, size, scenes, testbed.monitor);
  try {
    game.quit();
  } catch (const Error&) {
    // A rung that was too high may have ended it. Any other fault will show in the rounds.
    return first;
  }
  return first;
}

}  // namespace perfd::cli
