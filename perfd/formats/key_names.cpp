#include "perfd/formats/key_names.hpp"

#include <algorithm>
#include <vector>

#include "perfd/support/collect.hpp"
#include "perfd/support/error.hpp"
#include "perfd/support/text.hpp"

namespace perfd {
namespace {

/// X numbers a key as Linux does, plus 8.
constexpr int first_key_code = 8, first_button_code = 1, last_x_code = 255;

struct NamedControl {
  std::string name;
  KeyOrButton control;
};

/// The first name of each is the one that we write.
const std::vector<NamedControl>& named_controls() {
  static const std::vector<NamedControl> table = [] {
    std::vector<NamedControl> rows;
    const auto add = [&](KeyOrButton next, std::string_view names) {
      for (std::string& name : split_records(names, ' ')) {
        rows.push_back({std::move(name), next});
        ++next.code;
      }
    };
    const auto keys_from = [&](int code, std::string_view names) { add({false, code}, names); };
    keys_from(9, "escape 1 2 3 4 5 6 7 8 9 0 minus equals backspace");
    keys_from(23, "tab q w e r t y u i o p left_bracket right_bracket enter");
    keys_from(37, "left_ctrl a s d f g h j k l semicolon apostrophe backquote");
    keys_from(50, "left_shift backslash z x c v b n m comma period slash right_shift");
    keys_from(63, "pad_multiply left_alt space caps_lock");
    keys_from(67, "f1 f2 f3 f4 f5 f6 f7 f8 f9 f10 num_lock scroll_lock");
    keys_from(79, "pad_7 pad_8 pad_9 pad_minus pad_4 pad_5 pad_6 pad_plus");
    keys_from(87, "pad_1 pad_2 pad_3 pad_0 pad_period");
    keys_from(95, "f11 f12");
    keys_from(104, "pad_enter right_ctrl pad_divide print_screen right_alt");
    keys_from(110, "home up page_up left right end down page_down insert delete");
    keys_from(127, "pause");
    keys_from(133, "left_super right_super menu");
    add({true, 1}, "mouse_left mouse_middle mouse_right wheel_up wheel_down");
    add({true, 6}, "wheel_left wheel_right mouse_back mouse_forward");

    for (const auto& [alias, code] :
         {std::pair{"esc", 9}, {"return", 36}, {"ctrl", 37}, {"shift", 50}, {"alt", 64}}) {
      keys_from(code, alias);
    }
    return rows;
  }();
  return table;
}

constexpr std::string_view numbered_prefix(bool is_button) {
  return is_button ? "button_" : "key_";
}

}  // namespace

std::string name_of(KeyOrButton control) {
  const auto found = std::ranges::find(named_controls(), control, &NamedControl::control);
  if (found != named_controls().end()) return found->name;
  return fmt::format("{}{}", numbered_prefix(control.is_button), control.code);
}

KeyOrButton parse_key_name(std::string_view name) {
  const auto found = std::ranges::find(named_controls(), name, &NamedControl::name);
  if (found != named_controls().end()) return found->control;

  for (const bool is_button : {false, true}) {
    const std::string_view prefix = numbered_prefix(is_button);
    const auto code =
        name.starts_with(prefix) ? parse_number<int>(name.substr(prefix.size())) : std::nullopt;
    if (!code) continue;
    const int first = is_button ? first_button_code : first_key_code;
    if (*code < first || *code > last_x_code)
      throw Error{"no {0}{1}; X has {0}{2} to {0}{3}", prefix, *code, first, last_x_code};
    return {is_button, *code};
  }
  if (const auto code = parse_number<int>(name))
    throw Error{R"(no key "{0}"; for the one with that number under X, try "key_{0}")", *code};
  const std::string shown = abridged(name, 40);
  throw Error{R"(no key or button "{}"{})", printable(shown),
              suggestion(shown, collect(named_controls(), &NamedControl::name))};
}

}  // namespace perfd
