// An enum is spelled the same in SQL, in JSON and on the command line. To take part, declare
// `constexpr auto spellings_of(Enum)` beside it, returning an array in the enum's order.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string_view>

namespace perfd {

template <typename Enum>
concept Spelled = requires(Enum value) { spellings_of(value); };

template <Spelled Enum>
constexpr const char* spelling(Enum value) {
  return spellings_of(value).at(static_cast<std::size_t>(value));
}

template <Spelled Enum>
std::optional<Enum> parse_spelling(std::string_view text) {
  constexpr auto spellings = spellings_of(Enum{});
  const auto found = std::find(spellings.begin(), spellings.end(), text);
  if (found == spellings.end()) return std::nullopt;
  return static_cast<Enum>(found - spellings.begin());
}

}  // namespace perfd
