// Keys are named by their place on a US keyboard, so `w` is the same finger in every country.
#pragma once

#include <string>
#include <string_view>

namespace perfd {

/// A key or a mouse button, by its number under X.
struct KeyOrButton {
  bool is_button = false;
  int code = 0;

  auto operator<=>(const KeyOrButton&) const = default;
};

/// `space` or `mouse_left`; for one that has no name, `key_200` or `button_10`.
std::string name_of(KeyOrButton control);

/// `name` is in lower case. Throws, with a suggestion, if there is no such key.
KeyOrButton parse_key_name(std::string_view name);

}  // namespace perfd
