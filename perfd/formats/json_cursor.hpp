// Walks through JSON text and builds nothing, for a reader that knows what comes next:
//
//   cursor.object([&](std::string_view key) {
//     if (key == "crowded") crowded = cursor.boolean(); else cursor.any();
//   });
//
// It accepts nothing that `parse_json` refuses. Its errors say little, so ask that for the reason.
#pragma once

#include <cstddef>
#include <forward_list>
#include <string>
#include <string_view>

#include "perfd/formats/json.hpp"

namespace perfd {

class JsonCursor {
 public:
  explicit JsonCursor(std::string_view text) : rest_{text} {}

  /// `read_value` is given each key, and must read its value.
  void object(auto read_value) {
    sequence('{', '}', [&] {
      const std::string_view key = string();
      expect(':');
      read_value(key);
    });
  }
  void array(auto read_element) { sequence('[', ']', read_element); }

  /// It lasts as long as the cursor and the text.
  std::string_view string();
  double number();
  bool boolean();
  Json any();
  /// The text of an array that holds no other. What is between its brackets is left unchecked.
  std::string_view flat_array();

  /// All the text that is still to come, from the next token.
  std::string_view rest() {
    skip_blanks();
    return rest_;
  }
  /// Throws unless it is true.
  static void require(bool is_expected) {
    if (!is_expected) refuse();
  }

 private:
  [[noreturn]] static void refuse();

  void sequence(char opening, char closing, auto read_one) {
    expect(opening);
    if (take(closing)) return;
    ++depth_;
    do {
      read_one();
    } while (take(','));
    --depth_;
    expect(closing);
  }

  void skip_blanks() {
    while (!rest_.empty() && is_json_blank(rest_.front())) rest_.remove_prefix(1);
  }
  bool take(char letter) {
    if (!rest().starts_with(letter)) return false;
    rest_.remove_prefix(1);
    return true;
  }
  void expect(char letter) { require(take(letter)); }

  std::string_view take_text(std::size_t length);
  /// Of the value that comes next, if it is valid.
  std::size_t value_length();

  std::string_view rest_;
  int depth_ = 0;
  /// The strings that are not in the text as they are.
  std::forward_list<std::string> decoded_;
};

}  // namespace perfd
