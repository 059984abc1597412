// What a player did, frame by frame.
#pragma once

#include <array>

namespace perfd {

enum class InputKind { key_down, key_up, button_down, button_up, move };
constexpr auto spellings_of(InputKind) {
  return std::array{"key_down", "key_up", "button_down", "button_up", "move"};
}

struct InputEvent {
  /// The game gets it at the start of this frame. Frame 0 is the first that it shows.
  int frame = 0;
  InputKind kind = InputKind::move;
  /// A key's or a button's number under X, where keys are numbered by their place.
  int code = 0;
  /// Where a move ends, in pixels from the window's top left.
  int x = 0, y = 0;

  bool operator==(const InputEvent&) const = default;
};

}  // namespace perfd
