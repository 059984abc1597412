#pragma once

#include <string>
#include <string_view>

#include <nlohmann/json_fwd.hpp>

namespace perfd {

using Json = nlohmann::json;

constexpr int max_json_depth = 32;

/// Throws an Error at bad syntax, or at nesting past `max_json_depth`.
Json parse_json(std::string_view text);

/// Bytes that are not UTF-8, as a game's log may hold, become U+FFFD.
std::string to_text(const Json& value, int indent = -1);

/// Null for no text.
Json text_or_null(const std::string& text);

}  // namespace perfd
