// Draws every variant of something once, and hands the results out as sprites:
//
//   SpriteCache cache{{32, 32}, {task_count, load_count, frame_count}};
//   cache.prerender([&](SpriteCache::Variant variant, Rect view) { ... });
//   if (const Region* sprite = cache.find({task, load, frame})) batch.add(*sprite, place);
#pragma once

#include <cstddef>
#include <functional>
#include <initializer_list>
#include <optional>
#include <span>
#include <vector>

#include "game/engine/rect.hpp"
#include "game/engine/sheet.hpp"

namespace engine {

class SpriteCache {
 public:
  /// One value for each axis.
  using Variant = std::span<const int>;
  /// Draws on the bound canvas, in the rectangle from (0, 0) to the cell's size, given this view.
  using Painter = std::function<void(Variant variant, Rect view)>;

  struct Statistics {
    std::size_t sprites = 0;
    std::size_t bytes = 0;
    std::size_t hits = 0;
    std::size_t misses = 0;
  };

  /// Each axis is how many values something can take.
  SpriteCache(glm::ivec2 cell_size, std::vector<int> axes)
      : cell_size_{cell_size}, axes_{std::move(axes)} {}

  /// Paints all combinations into one texture. Throws, and stays empty, if they do not fit one.
  void prerender(const Painter& paint);
  /// Takes the same time however many there are. Null if the variant is not cached.
  const Region* find(std::initializer_list<int> variant);
  /// Frees the texture, and resets the statistics.
  void clear();

  const Statistics& statistics() const { return statistics_; }

 private:
  glm::ivec2 cell_size_;
  std::vector<int> axes_;
  std::optional<RenderTarget> target_;
  /// With the last axis counting fastest.
  std::vector<Region> regions_;
  Statistics statistics_;
};

}  // namespace engine
