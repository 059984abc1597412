#include "perfd/support/text.hpp"

#include <algorithm>
#include <numeric>
#include <sstream>
#include <utility>
#include <vector>

#include <fmt/core.h>

namespace perfd {
namespace {

std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t column = 1; column < row.size(); ++column) {
      const std::size_t replaced = diagonal + (letter == to[column - 1] ? 0 : 1);
      diagonal =
          std::exchange(row[column], std::min({replaced, row[column] + 1, row[column - 1] + 1}));
    }
  }
  return row.back();
}

}  // namespace

std::string suggestion(std::string_view typed, std::span<const std::string> names) {
  if (names.empty()) return {};
  constexpr std::size_t longest_compared = 100;
  const auto distance = [&](std::string_view name) {
    return edit_distance(typed.substr(0, longest_compared), name);
  };
  return fmt::format("; try \"{}\"", *std::ranges::min_element(names, {}, distance));
}

std::string printable(std::string_view text) {
  std::string result{text};
  std::ranges::replace_if(
      result, [](unsigned char byte) { return (byte < ' ' && byte != '\n') || byte == 0x7F; }, ' ');
  return result;
}

std::string abridged(std::string_view text, std::size_t limit) {
  if (text.size() <= limit) return std::string{text};
  const auto continues_character = [](unsigned char byte) { return (byte & 0xC0U) == 0x80U; };
  while (limit > 0 && continues_character(text[limit])) --limit;
  return std::string{text.substr(0, limit)} + "...";
}

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string short_hash(std::string_view hash) {
  return std::string{hash.substr(0, 10)};
}

std::vector<std::string> split_records(std::string_view text, char terminator) {
  std::vector<std::string> records;
  std::istringstream stream{std::string{text}};
  for (std::string record; std::getline(stream, record, terminator);) records.push_back(record);
  return records;
}

}  // namespace perfd
