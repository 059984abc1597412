#pragma once

#include <bitset>
#include <cstddef>

#include <glm/vec2.hpp>

namespace engine {

/// What keys and gamepad buttons mean. window.cpp binds them.
enum class Button { left, right, up, down, confirm, back, restart, overlay, reload };

constexpr std::size_t button_count = 9;

/// The keyboard and the gamepads as one, at one moment.
class Controls {
 public:
  using Buttons = std::bitset<button_count>;

  /// As if it had just been pressed, for scripts.
  static Controls pressing(Button button);

  /// Takes in what is down now, and the stick. A stick pushed far presses its direction too.
  void update(Buttons down, glm::vec2 stick);
  /// A press waits for this, so none is lost to a frame that has no tick, or counted twice.
  void forget_presses() { pressed_.reset(); }

  bool is_down(Button button) const { return down_[index(button)] || was_pressed(button); }
  bool was_pressed(Button button) const { return pressed_[index(button)]; }
  /// Forgets that one press.
  bool take_press(Button button);
  /// From the stick if it is pushed, else from the direction buttons. Each axis is from -1 to 1.
  glm::vec2 direction() const;

 private:
  static std::size_t index(Button button) { return static_cast<std::size_t>(button); }

  Buttons down_, pressed_;
  glm::vec2 stick_{0, 0};
};

}  // namespace engine
