#include "game/engine/controls.hpp"

#include <glm/geometric.hpp>

namespace engine {

Controls Controls::pressing(Button button) {
  Controls controls;
  controls.pressed_.set(index(button));
  return controls;
}

void Controls::update(Buttons down, glm::vec2 stick) {
  // A stick at rest is never quite centred.
  constexpr float dead_zone = 0.22F;
  constexpr float far = 0.6F;
  stick_ = glm::length(stick) > dead_zone ? stick : glm::vec2{0, 0};
  if (stick.x < -far) down.set(index(Button::left));
  if (stick.x > far) down.set(index(Button::right));
  if (stick.y < -far) down.set(index(Button::up));
  if (stick.y > far) down.set(index(Button::down));
  pressed_ |= down & ~down_;
  down_ = down;
}

bool Controls::take_press(Button button) {
  const bool pressed = was_pressed(button);
  pressed_.reset(index(button));
  return pressed;
}

glm::vec2 Controls::direction() const {
  if (stick_ != glm::vec2{0, 0}) return stick_;
  return {is_down(Button::right) - is_down(Button::left),
          is_down(Button::down) - is_down(Button::up)};
}

}  // namespace engine
