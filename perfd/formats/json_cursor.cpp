#include "perfd/formats/json_cursor.hpp"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "perfd/formats/json_numbers.hpp"
#include "perfd/support/error.hpp"

namespace perfd {
namespace {

/// With both its quotes. `text` begins with the first.
std::size_t string_length(std::string_view text) {
  std::size_t index = 1;
  while (index < text.size() && text[index] != '"') index += text[index] == '\\' ? 2 : 1;
  return index + 1;
}

bool ends_a_word(char letter) {
  return letter <= ' ' || letter > '~' || letter == ',' || letter == ']' || letter == '}';
}

}  // namespace

std::string_view JsonCursor::string() {
  require(rest().starts_with('"'));
  const std::size_t end = rest_.find('"', 1);
  if (end != std::string_view::npos && is_plain_text(rest_.substr(1, end - 1)))
    return take_text(end + 1).substr(1, end - 1);
  return decoded_.emplace_front(parse_json(take_text(string_length(rest_))).get<std::string>());
}

double JsonCursor::number() {
  const std::string_view word = take_text(value_length());
  // Something must follow, for the number to end at.
  require(!rest_.empty());
  const char* next = word.data();
  const double value = read_json_number(next);
  require(next == rest_.data());
  return value;
}

bool JsonCursor::boolean() {
  const std::string_view word = take_text(value_length());
  require(word == "true" || word == "false");
  return word == "true";
}

Json JsonCursor::any() {
  return parse_json(take_text(value_length()));
}

std::string_view JsonCursor::flat_array() {
  require(rest().starts_with('['));
  return take_text(rest_.find(']') + 1);
}

void JsonCursor::refuse() {
  throw Error{"it is not the JSON that was expected"};
}

std::string_view JsonCursor::take_text(std::size_t length) {
  require(length > 0 && length <= rest_.size());
  const std::string_view text = rest_.substr(0, length);
  rest_.remove_prefix(length);
  return text;
}

std::size_t JsonCursor::value_length() {
  if (rest().starts_with('"')) return string_length(rest_);
  if (!rest_.starts_with('[') && !rest_.starts_with('{'))
    return std::ranges::find_if(rest_, ends_a_word) - rest_.begin();
  int depth = depth_;
  std::size_t length = 0;
  do {
    require(length < rest_.size());
    const char letter = rest_[length];
    if (letter == '[' || letter == '{') require(++depth <= max_json_depth);
    if (letter == ']' || letter == '}') --depth;
    length += letter == '"' ? string_length(rest_.substr(length)) : 1;
  } while (depth > depth_);
  return length;
}

}  // namespace perfd
