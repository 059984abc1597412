#pragma once

#include <optional>
#include <span>
#include <vector>

#include <glm/vec2.hpp>

namespace engine {

/// Lays rectangles out in rows, tallest first, inside a square of `side` pixels. Returns each
/// one's top left corner, in the order given, or nothing for one that does not fit.
std::vector<std::optional<glm::ivec2>> pack_shelves(std::span<const glm::ivec2> sizes, int side);

}  // namespace engine
