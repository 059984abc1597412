#pragma once

#include <functional>
#include <map>
#include <span>

#include "perfd/driver/game.hpp"
#include "perfd/driver/plan.hpp"
#include "perfd/driver/spare_cores.hpp"

namespace perfd {

/// A game did not launch or load, as happens when another copy has its lock or its port.
struct FailedToStart : Error {
  FailedToStart(const Error& cause, bool beside_another)
      : Error{cause}, had_company{beside_another} {}

  /// Whether the other build's game was alive.
  bool had_company;
};

/// A game took far more CPU time than it should have, as threads do that spin on one core.
struct Crawls : Error {
  using Error::Error;
};

/// One side of a comparison. Both may be the same build.
struct Player {
  const Build& build;
  Run run;
};

/// What to ask of a match, for one case.
struct Play {
  Case subject;
  /// Those that have its scene.
  std::vector<const Player*> players;
  /// Whether the last of them launches, loads and plays first.
  bool is_reversed = false;
  bool wants_picture = false;
  /// The CPU time of each frame beyond which a game crawls. Empty for no limit.
  Series most_cpu_ms;
  /// For turns on several cores.
  SpareCores* spare_cores = nullptr;
};

/// What one player made of it.
struct Played {
  Round round;
  std::string picture;
  /// A wrapped game can tell only once it has drawn.
  std::string renderer;
  bool used_gpu = false;
  /// By the driver's clock, even if the game reports its own.
  Series cpu_ms;
};

/// A few frames at a time, or whichever game warmed up first would have cooled off again.
void warm_up_in_turns(const Settings& settings,
                      const std::function<void(std::size_t frames)>& warm_each);

/// Holds the processes of one build or two, and has them play one case at a time. Two take turns
/// at each frame, so that whatever slows the machine hits both.
class Match {
 public:
  /// The arguments must outlive it.
  Match(const Plan& plan, const Testbed& testbed, GameOptions options)
      : plan_{plan}, testbed_{testbed}, options_{std::move(options)} {}

  /// Launches the player's game, unless it is running.
  Game& game_of(const Player& player);
  /// One for each player, in their order.
  std::vector<Played> play(const Play& play);
  void quit();

 private:
  bool needs_fresh_process(const Player& player, const Case& subject) const;
  void quit(const Player& player);
  void take_turns(std::span<Game*> games, const Play& play);

  const Plan& plan_;
  const Testbed& testbed_;
  GameOptions options_;
  const Player* launched_last_ = nullptr;
  std::map<const Player*, Game> games_;
};

}  // namespace perfd
