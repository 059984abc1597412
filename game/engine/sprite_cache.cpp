#include "game/engine/sprite_cache.hpp"

#include <cassert>
#include <cmath>
#include <numeric>

namespace engine {

void SpriteCache::prerender(const Painter& paint) {
  clear();
  const int count = std::accumulate(axes_.begin(), axes_.end(), 1, std::multiplies{});
  const auto columns = static_cast<int>(std::ceil(std::sqrt(count)));
  const glm::ivec2 size = cell_size_ * glm::ivec2{columns, (count + columns - 1) / columns};
  target_.emplace(size).canvas().clear(transparent);

  std::vector<int> variant(axes_.size());
  for (int index = 0; index < count; ++index) {
    const glm::ivec2 corner = cell_size_ * glm::ivec2{index % columns, index / columns};
    // Upside down, because a sprite's first row is its top and a render target's its bottom.
    paint(variant, {{-corner.x, size.y - corner.y}, {size.x, -size.y}});
    regions_.push_back({&target_->texture(), corner, cell_size_});
    for (std::size_t axis = axes_.size(); axis-- > 0;) {
      if (++variant[axis] < axes_[axis]) break;
      variant[axis] = 0;
    }
  }
  statistics_ = {.sprites = regions_.size(), .bytes = sizeof(Color) * size.x * size.y};
}

const Region* SpriteCache::find(std::initializer_list<int> variant) {
  assert(variant.size() == axes_.size());
  bool is_cached = !regions_.empty();
  std::size_t index = 0;
  const int* axis = axes_.data();
  for (const int value : variant) {
    is_cached &= value >= 0 && value < *axis;
    index = index * *axis++ + value;
  }
  ++(is_cached ? statistics_.hits : statistics_.misses);
  return is_cached ? &regions_[index] : nullptr;
}

void SpriteCache::clear() {
  regions_.clear();
  target_.reset();
  statistics_ = {};
}

}  // namespace engine
