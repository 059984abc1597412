#include "game/engine/controls.hpp"

#include <gtest/gtest.h>

namespace engine {
namespace {

TEST(Controls, ATapBetweenTicksIsOnePress) {
  Controls controls;
  controls.update(1U << static_cast<unsigned>(Button::confirm), {0, 0});
  controls.update({}, {0, 0});
  EXPECT_TRUE(controls.was_pressed(Button::confirm));
  controls.forget_presses();
  EXPECT_FALSE(controls.is_down(Button::confirm));
}

TEST(Controls, AStickWalksAtItsOwnPaceAndMovesAMenuOncePerPush) {
  Controls controls;
  controls.update({}, {0.1F, -0.1F});
  EXPECT_EQ(controls.direction(), glm::vec2(0, 0));
  controls.update({}, {0.4F, 0});
  EXPECT_EQ(controls.direction(), glm::vec2(0.4F, 0));
  EXPECT_FALSE(controls.was_pressed(Button::right));
  controls.update({}, {0.9F, 0});
  EXPECT_TRUE(controls.take_press(Button::right));
  controls.update({}, {1, 0});
  EXPECT_FALSE(controls.was_pressed(Button::right));
}

}  // namespace
}  // namespace engine
