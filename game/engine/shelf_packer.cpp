#include "game/engine/shelf_packer.hpp"

#include <algorithm>
#include <numeric>

namespace engine {

std::vector<std::optional<glm::ivec2>> pack_shelves(std::span<const glm::ivec2> sizes, int side) {
  std::vector<std::size_t> tallest_first(sizes.size());
  std::iota(tallest_first.begin(), tallest_first.end(), 0);
  std::ranges::stable_sort(tallest_first, std::greater{},
                           [&](std::size_t index) { return sizes[index].y; });

  std::vector<std::optional<glm::ivec2>> corners(sizes.size());
  glm::ivec2 cursor{0, 0};
  int shelf_bottom = 0;
  for (const std::size_t index : tallest_first) {
    const glm::ivec2 size = sizes[index];
    const glm::ivec2 corner = cursor.x + size.x <= side ? cursor : glm::ivec2{0, shelf_bottom};
    if (corner.x + size.x > side || corner.y + size.y > side) continue;
    corners[index] = corner;
    cursor = {corner.x + size.x, corner.y};
    shelf_bottom = std::max(shelf_bottom, corner.y + size.y);
  }
  return corners;
}

}  // namespace engine
