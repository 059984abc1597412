#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "game/world/horde.hpp"
#include "game/world/walker.hpp"

namespace world {

enum class Task { rest, walk, chop, dig };
enum class Load { none, wood, ore };

struct Worker : Walker {
  /// What it gathers, and where.
  Load trade = Load::wood;
  glm::vec2 site{};
  /// Where it unloads and rests.
  glm::vec2 home{};
  Task task = Task::rest;
  Load load = Load::none;
  /// Of resting or working, from 0 to 1.
  float progress = 0;
  std::int32_t cheered_at = long_ago;
};

/// The workers who keep the lantern supplied: each walks out, works, carries its load home, and
/// rests. The fire is at the origin, the wood to its left and the quarry to its right.
class Camp {
 public:
  static constexpr std::size_t worker_count = 48;
  static constexpr std::int32_t cheer_ticks = 180;

  explicit Camp(std::uint32_t seed);

  void tick();
  /// For a while, the worker does everything twice as fast.
  void cheer(std::size_t worker) { workers_.at(worker).cheered_at = now_; }

  std::int32_t now() const { return now_; }
  std::span<const Worker> workers() const { return workers_; }
  int stock(Load load) const { return stock_[static_cast<std::size_t>(load)]; }
  std::uint64_t state_hash() const;

 private:
  void work(Worker& worker);

  std::array<Worker, worker_count> workers_;
  std::array<int, 3> stock_{};
  std::int32_t now_ = 0;
};

}  // namespace world
