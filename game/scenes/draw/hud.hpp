#pragma once

#include <cstddef>

#include "game/scenes/studio.hpp"
#include "game/world/world.hpp"

namespace scenes {

void draw_hud(Brush& brush, const world::World& world, engine::Rect screen);
/// The upgrades on offer, as cards.
void draw_offers(Studio& studio, const world::Growth& growth, std::size_t chosen,
                 engine::Rect screen);

}  // namespace scenes
