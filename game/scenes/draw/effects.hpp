// What the world's events look like. A particle's place is a function of its event's age.
#pragma once

#include "game/scenes/draw/brush.hpp"
#include "game/world/world.hpp"

namespace scenes {

void draw_effect_lights(Brush& brush, const world::World& world);
void draw_effect_glows(Brush& brush, const world::World& world);

}  // namespace scenes
