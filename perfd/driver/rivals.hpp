// A game may start a helper that every later copy of it uses too, as Wine starts wineserver. That
// helper would be suspended with the first game, and the second would wait for it for ever.
#pragma once

#include <memory>
#include <vector>

#include "perfd/driver/testbed.hpp"

namespace perfd {

/// Not an Error, so that it passes all who explain or retry those. See `with_shared_helpers`.
struct SharesHelper : std::exception {
  const char* what() const noexcept override { return "the games share a helper"; }
};

/// Games that take turns, and so are suspended while one of them plays.
class Rivals {
 public:
  /// Null if games are not to be suspended.
  static std::shared_ptr<Rivals> if_suspending(bool suspends) {
    return suspends ? std::make_shared<Rivals>() : nullptr;
  }

  void add(const GameProcess& game) { games_.push_back({game.control, game.probes}); }

  /// As the game's transport gives it. Throws SharesHelper once it has been seen, twice running, to
  /// stand still while the others are suspended, and to go on when they are not.
  Transport::Event next_event(const GameProcess& game, Clock::time_point deadline);

 private:
  struct Rival {
    std::weak_ptr<ProcessControl> control;
    std::weak_ptr<Probes> probes;
  };

  /// The others that have more than one process.
  std::vector<std::shared_ptr<ProcessControl>> with_helpers(const GameProcess& game) const;

  std::vector<Rival> games_;
  /// Whether the last stall ended when the others were woken.
  bool is_suspicious_ = false;
};

}  // namespace perfd
