#include "game/engine/window.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>
#include <string>
#include <thread>

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <glad/gl.h>

namespace engine {
namespace {

[[noreturn]] void fail_to_open() {
  const char* reason = nullptr;
  glfwGetError(&reason);
  throw std::runtime_error{std::string{"cannot open a window: "} +
                           (reason != nullptr ? reason : "OpenGL 3.3 is missing") +
                           "; --bench needs no display"};
}

struct Binding {
  Button button;
  int code;
};

constexpr std::array<Binding, 15> keys{{
    {Button::left, GLFW_KEY_A},
    {Button::left, GLFW_KEY_LEFT},
    {Button::right, GLFW_KEY_D},
    {Button::right, GLFW_KEY_RIGHT},
    {Button::up, GLFW_KEY_W},
    {Button::up, GLFW_KEY_UP},
    {Button::down, GLFW_KEY_S},
    {Button::down, GLFW_KEY_DOWN},
    {Button::confirm, GLFW_KEY_SPACE},
    {Button::confirm, GLFW_KEY_ENTER},
    {Button::back, GLFW_KEY_ESCAPE},
    {Button::back, GLFW_KEY_P},
    {Button::restart, GLFW_KEY_R},
    {Button::overlay, GLFW_KEY_F1},
    {Button::reload, GLFW_KEY_F5},
}};

constexpr std::array<Binding, 8> gamepad_buttons{{
    {Button::left, GLFW_GAMEPAD_BUTTON_DPAD_LEFT},
    {Button::right, GLFW_GAMEPAD_BUTTON_DPAD_RIGHT},
    {Button::up, GLFW_GAMEPAD_BUTTON_DPAD_UP},
    {Button::down, GLFW_GAMEPAD_BUTTON_DPAD_DOWN},
    {Button::confirm, GLFW_GAMEPAD_BUTTON_A},
    {Button::back, GLFW_GAMEPAD_BUTTON_B},
    {Button::back, GLFW_GAMEPAD_BUTTON_START},
    {Button::restart, GLFW_GAMEPAD_BUTTON_BACK},
}};

}  // namespace

Window::Window(const char* title, glm::ivec2 size, Vsync vsync) {
  if (glfwInit() == GLFW_FALSE) fail_to_open();
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  window_.reset(glfwCreateWindow(size.x, size.y, title, nullptr, nullptr));
  if (!window_) fail_to_open();
  glfwMakeContextCurrent(window_.get());
  if (gladLoadGL(glfwGetProcAddress) == 0) fail_to_open();
  glfwSwapInterval(vsync == Vsync::on ? 1 : 0);
  // So that a tap between two polls still shows as down once.
  glfwSetInputMode(window_.get(), GLFW_STICKY_KEYS, GLFW_TRUE);
}

bool Window::poll(Controls& controls) {
  glfwPollEvents();
  Controls::Buttons down;
  for (const auto [button, code] : keys) {
    if (glfwGetKey(window_.get(), code) == GLFW_PRESS) down.set(static_cast<std::size_t>(button));
  }
  glm::vec2 stick{0, 0};
  for (int gamepad = GLFW_JOYSTICK_1; gamepad <= GLFW_JOYSTICK_LAST; ++gamepad) {
    GLFWgamepadstate state;
    if (glfwGetGamepadState(gamepad, &state) == GLFW_FALSE) continue;
    for (const auto [button, code] : gamepad_buttons) {
      if (state.buttons[code] == GLFW_PRESS) down.set(static_cast<std::size_t>(button));
    }
    stick += glm::vec2{state.axes[GLFW_GAMEPAD_AXIS_LEFT_X], state.axes[GLFW_GAMEPAD_AXIS_LEFT_Y]};
  }
  controls.update(down, stick);
  return glfwWindowShouldClose(window_.get()) == GLFW_FALSE;
}

/// The window manager answers when it likes, and may grant another size or animate the change.
void Window::resize(glm::ivec2 size) {
  constexpr int looks_when_settled = 10;
  constexpr int most_looks = 150;
  glfwSetWindowSize(window_.get(), size.x, size.y);
  for (int look = 0, unchanged = 0; look < most_looks && unchanged < looks_when_settled; ++look) {
    const glm::ivec2 before = canvas().size;
    std::this_thread::sleep_for(std::chrono::milliseconds{20});
    canvas().clear({0, 0, 0});
    present();
    unchanged = canvas().size == before ? unchanged + 1 : 0;
  }
}

Canvas Window::canvas() {
  glm::ivec2 size{};
  glfwGetFramebufferSize(window_.get(), &size.x, &size.y);
  // A minimised window may have no pixels.
  return {.size = {std::max(size.x, 1), std::max(size.y, 1)}};
}

void Window::present() {
  glfwSwapBuffers(window_.get());
  // A window that leaves its events unread is taken for hung, even in a benchmark.
  glfwPollEvents();
}

void Window::Close::operator()(GLFWwindow* window) const {
  glfwDestroyWindow(window);
  glfwTerminate();
}

}  // namespace engine
