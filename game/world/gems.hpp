#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include <glm/vec2.hpp>

namespace world {

struct Gem {
  glm::vec2 position;
  int xp;
  /// Per tick. Once it flies, it speeds up until it has reached the keeper.
  float speed = 0;
};

/// The experience that burnt enemies leave on the ground.
class Gems {
 public:
  static constexpr std::size_t capacity = 400;

  Gems() { gems_.reserve(capacity); }

  /// Past the capacity, the nearest gem grows instead, so no experience is lost.
  void drop(glm::vec2 position, int xp);
  /// Sets those within reach flying.
  void lure(glm::vec2 center, float reach);
  /// Moves those that fly, and returns the experience of those that arrive.
  int fly_to(glm::vec2 keeper);
  void clear() { gems_.clear(); }

  std::span<const Gem> all() const { return gems_; }
  std::optional<glm::vec2> nearest_lying(glm::vec2 from, float range) const;

 private:
  std::vector<Gem> gems_;
};

}  // namespace world
