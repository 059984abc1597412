#include "perfd/formats/json.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

#include <nlohmann/json.hpp>

#include "perfd/support/error.hpp"
#include "perfd/support/text.hpp"

namespace perfd {
namespace {

constexpr auto is_special = [](unsigned char letter) -> std::uint8_t {
  return (letter < ' ') | (letter > '~') | (letter == '"') | (letter == '\\');
};

/// The parser's own depth callback takes quadratic time on long arrays of objects.
void require_shallow(std::string_view text) {
  int depth = 0;
  bool in_string = false;
  for (std::size_t index = 0; index < text.size(); ++index) {
    const char letter = text[index];
    if (in_string) {
      if (letter == '\\') ++index;
      in_string = letter != '"';
    } else if (letter == '"') {
      in_string = true;
    } else if (letter == '[' || letter == '{') {
      if (++depth > max_json_depth) throw Error{"it nests over {} levels deep", max_json_depth};
    } else if (letter == ']' || letter == '}') {
      --depth;
    }
  }
}

}  // namespace

bool is_plain_text(std::string_view text) {
  constexpr std::size_t stride = 16;
  if (text.size() < stride) return std::ranges::none_of(text, is_special);
  // The compiler looks at a whole stride at once. The last one overlaps the one before it.
  std::array<std::uint8_t, stride> found{};
  for (std::size_t next = 0; next < text.size(); next += stride) {
    const char* letters = text.data() + std::min(next, text.size() - stride);
    for (std::size_t index = 0; index < stride; ++index) found[index] |= is_special(letters[index]);
  }
  return std::bit_cast<std::array<std::uint64_t, 2>>(found) == std::array<std::uint64_t, 2>{};
}

Json parse_json(std::string_view text) {
  require_shallow(text);
  try {
    return Json::parse(text);
  } catch (const Json::exception& error) {
    throw Error{"it is not JSON: {}", reason_of(error)};
  }
}

std::string to_text(const Json& value, int indent) {
  return value.dump(indent, ' ', false, Json::error_handler_t::replace);
}

std::string to_page(const Json& value) {
  return to_text(value, 2) + '\n';
}

std::string unquoted(const Json& value) {
  return value.is_string() ? value.get<std::string>() : to_text(value);
}

std::string reason_of(const std::exception& json_error) {
  const std::string_view message = json_error.what();
  return abridged(message.substr(message.find(']') + 2), 200);
}

Json text_or_null(const std::string& text) {
  return text.empty() ? Json() : Json(text);
}

}  // namespace perfd
