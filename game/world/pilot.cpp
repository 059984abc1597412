#include "game/world/pilot.hpp"

#include <algorithm>
#include <array>

namespace world {
namespace {

std::size_t favourite(std::span<const Upgrade> offers, const std::vector<Upgrade>& best_first) {
  const auto place = [&](Upgrade offer) { return std::ranges::find(best_first, offer); };
  return std::ranges::min_element(offers, {}, place) - offers.begin();
}

int enemies_pressing(const World& world) {
  const float reach = world.powers().flare.reach / 2;
  int count = 0;
  world.horde().grid().for_each_near(world.player().position, {reach, reach},
                                     [&](Slot) { ++count; });
  return count;
}

}  // namespace

Input Pilot::steer(const World& world) {
  if (world.now() == 0) leg_ = 0;
  const Solution& solution = world.level().solution;
  if (!world.growth().offers().empty()) {
    return {.choice = favourite(world.growth().offers(), solution.upgrades)};
  }
  Input input{.flare = enemies_pressing(world) >= solution.flare_at};
  if (solution.route.empty()) return input;
  const glm::vec2 here = world.player().position;
  const glm::vec2 goal = world.terrain().center_of(solution.route[leg_ % solution.route.size()]);
  if (is_within(Terrain::tile_size / 2, here, goal)) ++leg_;
  input.move = goal - here;
  return input;
}

Input walk_a_ring(std::int32_t tick) {
  constexpr std::array<glm::vec2, 8> ring{
      {{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}}};
  constexpr int ticks_per_leg = 45;
  // An early flare would clear the screen of a small horde before it had been measured.
  constexpr int ticks_per_flare = 480;
  return {.move = ring[tick / ticks_per_leg % ring.size()],
          .flare = tick % ticks_per_flare == ticks_per_flare - 1};
}

}  // namespace world
