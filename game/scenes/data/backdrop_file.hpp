#pragma once

#include <memory>
#include <string>

#include "game/engine/assets.hpp"
#include "game/engine/backdrop.hpp"

namespace scenes {

/// From `backdrops/NAME.toml` and the pictures that it names.
std::unique_ptr<engine::Backdrop> load_backdrop(engine::Assets& assets, const std::string& name,
                                                bool packed);

}  // namespace scenes
