#pragma once

#include "game/engine/assets.hpp"
#include "game/world/tuning.hpp"

namespace scenes {

world::Tuning load_tuning(engine::Assets& assets);

}  // namespace scenes
