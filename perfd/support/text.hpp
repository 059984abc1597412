#pragma once

#include <charconv>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace perfd {

/// The number that is the whole of `text`, in no particular locale.
template <typename Number>
std::optional<Number> parse_number(std::string_view text) {
  Number value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return value;
}

/// The end of a message about a mistyped name: `; try "horde"`. Empty if there are no names.
std::string suggestion(std::string_view typed, std::span<const std::string> names);

/// Replaces control characters, so that a game's text cannot drive the user's terminal.
std::string printable(std::string_view text);

/// At most about `limit` bytes of `text`, cut between characters.
std::string abridged(std::string_view text, std::size_t limit);

/// Abridged to `limit`.
inline std::string first_line(std::string_view text, std::size_t limit = std::string::npos) {
  return abridged(text.substr(0, text.find('\n')), limit);
}

/// The pieces of `text`, each of which ends with `terminator`, though the last need not.
std::vector<std::string> split_records(std::string_view text, char terminator);

/// `1 round`, `3 rounds`.
std::string counted(std::size_t count, std::string_view noun);

/// The first ten digits of a commit's hash.
std::string short_hash(std::string_view hash);

}  // namespace perfd
