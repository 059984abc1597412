// What perf.toml says, as values.
#pragma once

#include <chrono>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "perfd/model/case.hpp"
#include "perfd/model/metric.hpp"
#include "perfd/model/run.hpp"

namespace perfd {

struct Suite {
  std::string name = "default";
  /// Empty means all that the game lists.
  std::vector<std::string> scenes;
  std::vector<int> entities = {100, 1000};
  std::vector<Size> sizes = {{1280, 720}};
  Settings settings;
  /// Whether to ask the game for each case's last frame.
  bool pictures = true;
  /// The part of it that a comparison is to play.
  Shard shard;

  /// The cases that a game with these scenes can play, in playing order.
  std::vector<Case> cases(std::span<const SceneInfo> offered) const;
  /// Throws if the suite names a scene that is not offered.
  void require_scenes(std::span<const SceneInfo> offered) const;
  bool operator==(const Suite&) const = default;
};

/// One limit on one metric.
struct Budget {
  enum class Kind { max_increase_fraction, max_increase_amount, max, min };

  Metric metric;
  Kind kind = Kind::max_increase_fraction;
  double limit = 0;
  /// An increase smaller than this never fails.
  double ignore_below_ms = 0;
  /// How far, out of 255, a pixel's channels may move before it counts as changed.
  int tolerance = 0;
  // Each of these narrows the budget.
  std::optional<std::string> scene;
  std::optional<int> entities;
  std::optional<Size> size;
  /// Its channel or scope may be in a scene that was left out, and so is no typo if absent.
  bool may_be_absent = false;
  /// Where it was written, such as `perf.toml:14`.
  std::string origin;

  bool is_relative() const { return kind != Kind::max && kind != Kind::min; }
  /// A budget on a ladder's metric covers every rung of that ladder.
  bool covers(const Case& subject) const;
  /// How much a relative budget lets the metric grow from `base`, in the metric's unit.
  double allowed_increase(double base) const;
  /// `+3%`, `+0.5`, `max 24`, `min 100`.
  std::string describe_limit() const;
};

enum class Transport { stdio, tcp };

struct Config {
  std::string name;
  /// Shell commands, run at the root of the checkout. `build` may be empty, and so may `run`,
  /// where there are only imported runs to judge.
  std::string build;
  std::string run;
  Transport transport = Transport::stdio;
  /// The longest wait for one reply.
  std::chrono::duration<double> timeout{120};
  std::chrono::duration<double> build_timeout{3600};
  /// Whether the game may be stopped while the other build takes its turn.
  bool suspend = true;
  std::map<std::string, Suite> suites;
  std::vector<Budget> budgets;
  /// What it was read from, and where that was.
  std::string text, origin;

  const Suite& suite(const std::string& suite_name) const;
  /// Throws if a budget covers no case of any suite: a typo must not switch a gate off.
  void require_budgets_match(std::span<const SceneInfo> offered) const;
};

/// The scenes of either list, each once.
std::vector<SceneInfo> scenes_of_either(std::vector<SceneInfo> first,
                                        std::span<const SceneInfo> second);

}  // namespace perfd
