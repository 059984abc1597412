#pragma once

#include <exception>
#include <optional>
#include <string>
#include <string_view>

#include <nlohmann/json_fwd.hpp>

#include "perfd/support/spelling.hpp"

namespace perfd {

using Json = nlohmann::json;

constexpr int max_json_depth = 32;

constexpr bool is_json_blank(char letter) {
  return letter <= ' ' && (letter == ' ' || letter == '\n' || letter == '\r' || letter == '\t');
}

/// Whether it is printable ASCII that needs only quotes around it to be a JSON string.
bool is_plain_text(std::string_view text);

/// Throws an Error at bad syntax, or at nesting past `max_json_depth`.
Json parse_json(std::string_view text);

/// Bytes that are not UTF-8, as a game's log may hold, become U+FFFD.
std::string to_text(const Json& value, int indent = -1);

/// For people to read: indented, with a line break at the end.
std::string to_page(const Json& value);
/// A string as it is, and anything else as JSON.
std::string unquoted(const Json& value);
/// The parser's complaint, without its code.
std::string reason_of(const std::exception& json_error);

/// The enum at `key`, or `fallback` if there is no such spelling.
template <Spelled Enum>
Enum read_spelling(const auto& object, const char* key, Enum fallback) {
  return parse_spelling<Enum>(object.value(key, "")).value_or(fallback);
}

/// Null for no text.
Json text_or_null(const std::string& text);

}  // namespace perfd

template <typename Value>
struct nlohmann::adl_serializer<std::optional<Value>> {
  static void to_json(auto& json, const std::optional<Value>& value) {
    if (value) json = *value;
  }
  static void from_json(const auto& json, std::optional<Value>& value) {
    value = json.is_null() ? std::nullopt : std::optional{json.template get<Value>()};
  }
};
