// What perf.toml says, as values.
#pragma once

#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "perfd/model/budget.hpp"
#include "perfd/model/run.hpp"
#include "perfd/support/clock.hpp"

namespace perfd {

/// Where two builds take their turns.
enum class Cores {
  /// On one core to measure their work, and on all to see what one core cannot.
  automatic,
  one,
  all
};
constexpr auto spellings_of(Cores) {
  return std::array{"auto", "one", "all"};
}

struct Suite {
  std::string name = "default";
  /// Empty means all that the game lists.
  std::vector<std::string> scenes;
  std::vector<int> entities = {100, 1000};
  std::vector<Size> sizes = {{1280, 720}};
  Settings settings;
  /// Whether to ask the game for each case's last frame.
  bool pictures = true;
  Cores cores = Cores::automatic;
  /// Whether one process plays all the cases of a round, for a game that takes long to start.
  bool reuse_process = false;
  /// The part of it that a comparison is to play.
  Shard shard;

  /// The cases that a game with these scenes can play, in playing order.
  std::vector<Case> cases(std::span<const SceneInfo> offered) const;
  /// Throws if the suite names a scene that is not offered.
  void require_scenes(std::span<const SceneInfo> offered) const;
  bool operator==(const Suite&) const = default;
};

enum class TransportKind { stdio, tcp };

/// How to bring a wrapped game to one scene.
struct WrappedScene {
  /// Appended to `run`.
  std::string args;
  bool ladder = false;
  /// The file of recorded input, from the root of the checkout. It may be empty.
  std::string input;
  /// Played before the warm-up, to get past menus and loading.
  int skip_frames = 0;

  bool operator==(const WrappedScene&) const = default;
};

/// What a wrapped game's one scene is called, if perf.toml names none.
inline constexpr const char* only_scene = "main";

struct Config {
  std::string name;
  /// Shell commands, run at the root of the checkout. `build` may be empty, and so may `run`,
  /// where there are only imported runs to judge.
  std::string build;
  std::string run;
  TransportKind transport = TransportKind::stdio;
  /// The longest wait for one reply.
  Seconds timeout{120};
  Seconds build_timeout{3600};
  /// Whether the game may be stopped while the other build takes its turn.
  bool suspend = true;
  /// Whether the game speaks no protocol, and is stepped by the wrapper.
  bool wrap = false;
  /// With `wrap` there is at least one, and without it none.
  std::map<std::string, WrappedScene> scenes;
  /// How long a wrapped game may go with no frame, and no sign of loading.
  Seconds frame_timeout{8};
  /// The paths that are laid over a commit that has no perf.toml.
  std::vector<std::string> harness;
  std::map<std::string, Suite> suites;
  Channels channels;
  std::vector<Budget> budgets;
  /// What it was read from, and where that was.
  std::string text, origin;

  const Suite& suite(const std::string& suite_name) const;
  /// Throws if a budget covers no case of any suite: a typo must not switch a gate off.
  void require_budgets_match(std::span<const SceneInfo> offered) const;
};

/// The shell command that starts a wrapped game in one of its scenes.
std::string command_for(const Config& config, const std::string& scene);

/// Never null. Commits with the same perf.toml share one.
using SharedConfig = std::shared_ptr<const Config>;

/// The scenes of either list, each once.
std::vector<SceneInfo> scenes_of_either(std::vector<SceneInfo> first,
                                        std::span<const SceneInfo> second);

}  // namespace perfd
