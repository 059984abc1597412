#include "game/engine/color.hpp"

#include <charconv>

namespace engine {

std::optional<Color> Color::parse(std::string_view text) {
  if (text.size() != 7 || text[0] != '#') return std::nullopt;
  const char* const end = text.data() + text.size();
  unsigned value = 0;
  if (std::from_chars(text.data() + 1, end, value, 16).ptr != end) return std::nullopt;
  const auto byte = [&](unsigned shift) { return static_cast<std::uint8_t>(value >> shift); };
  return Color{byte(16), byte(8), byte(0)};
}

}  // namespace engine
