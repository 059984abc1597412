#include "game/world/pathfinder.hpp"

#include <algorithm>
#include <functional>

#include <glm/common.hpp>

namespace world {

Pathfinder::Pathfinder(const Terrain& terrain)
    : terrain_{terrain}, nodes_(static_cast<std::size_t>(terrain.tiles().x) * terrain.tiles().y) {
  // Each of its eight neighbours can offer a tile a better way, once.
  frontier_.reserve(8 * nodes_.size());
  path_.reserve(nodes_.size());
}

std::span<const glm::ivec2> Pathfinder::find(glm::ivec2 start, glm::ivec2 goal) {
  ++search_;
  frontier_.clear();
  reach(start, start, 0, goal);
  Candidate closest = frontier_.front();
  while (!frontier_.empty() && closest.remaining > 0) {
    std::ranges::pop_heap(frontier_, std::greater{});
    const Candidate best = frontier_.back();
    frontier_.pop_back();
    const bool is_outdated = best.estimate - best.remaining > node({best.x, best.y}).cost;
    if (is_outdated) continue;
    if (best.remaining < closest.remaining) closest = best;
    expand({best.x, best.y}, goal);
  }

  path_.clear();
  for (glm::ivec2 tile{closest.x, closest.y}; tile != start; tile = node(tile).parent) {
    path_.push_back(tile);
  }
  std::ranges::reverse(path_);
  return path_;
}

glm::vec2 Pathfinder::next_waypoint(glm::vec2 from, glm::vec2 goal) {
  if (terrain_.is_clear(from, goal)) return goal;
  const std::span<const glm::ivec2> path = find(terrain_.tile_at(from), terrain_.tile_at(goal));
  if (path.empty()) return from;
  const auto hidden = std::find_if(path.begin() + 1, path.end(), [&](glm::ivec2 tile) {
    return !terrain_.is_clear(from, terrain_.center_of(tile));
  });
  return terrain_.center_of(hidden[-1]);
}

void Pathfinder::reach(glm::ivec2 tile, glm::ivec2 parent, int cost, glm::ivec2 goal) {
  Node& known = node(tile);
  if (known.search == search_ && known.cost <= cost) return;
  known = {search_, cost, parent};
  const glm::ivec2 gap = glm::abs(goal - tile);
  const auto [shorter, longer] = std::minmax(gap.x, gap.y);
  const int remaining = shorter * diagonal_cost + (longer - shorter) * straight_cost;
  frontier_.push_back({cost + remaining, remaining, tile.y, tile.x});
  std::ranges::push_heap(frontier_, std::greater{});
}

void Pathfinder::expand(glm::ivec2 tile, glm::ivec2 goal) {
  for (int y = tile.y - 1; y <= tile.y + 1; ++y) {
    for (int x = tile.x - 1; x <= tile.x + 1; ++x) {
      if (!terrain_.is_open({x, y})) continue;
      const bool is_diagonal = x != tile.x && y != tile.y;
      if (is_diagonal && !(terrain_.is_open({x, tile.y}) && terrain_.is_open({tile.x, y})))
        continue;
      reach({x, y}, tile, node(tile).cost + (is_diagonal ? diagonal_cost : straight_cost), goal);
    }
  }
}

}  // namespace world
