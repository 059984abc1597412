#include "game/engine/window.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>
#include <string>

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

/// In the order of Key.
constexpr std::array<std::array<int, 2>, 6> bindings{{
    {GLFW_KEY_A, GLFW_KEY_LEFT},
    {GLFW_KEY_D, GLFW_KEY_RIGHT},
    {GLFW_KEY_W, GLFW_KEY_UP},
    {GLFW_KEY_S, GLFW_KEY_DOWN},
    {GLFW_KEY_SPACE, GLFW_KEY_ENTER},
    {GLFW_KEY_ESCAPE, GLFW_KEY_Q},
}};

}  // namespace

Window::Window(const char* title, glm::ivec2 size) {
  if (glfwInit() == GLFW_FALSE) fail_to_open();
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  window_.reset(glfwCreateWindow(size.x, size.y, title, nullptr, nullptr));
  if (!window_) fail_to_open();
  glfwMakeContextCurrent(window_.get());
  if (gladLoadGL(glfwGetProcAddress) == 0) fail_to_open();
  glfwSwapInterval(1);
  glfwSetInputMode(window_.get(), GLFW_STICKY_KEYS, GLFW_TRUE);
}

bool Window::poll() {
  glfwPollEvents();
  return glfwWindowShouldClose(window_.get()) == GLFW_FALSE;
}

bool Window::is_down(Key key) const {
  return std::ranges::any_of(bindings[static_cast<std::size_t>(key)], [&](int code) {
    return glfwGetKey(window_.get(), code) == GLFW_PRESS;
  });
}

Canvas Window::canvas() const {
  glm::ivec2 size{};
  glfwGetFramebufferSize(window_.get(), &size.x, &size.y);
  // A minimised window may have no pixels.
  return {.size = {std::max(size.x, 1), std::max(size.y, 1)}};
}

void Window::present() {
  glfwSwapBuffers(window_.get());
}

void Window::Close::operator()(GLFWwindow* window) const {
  glfwDestroyWindow(window);
  glfwTerminate();
}

}  // namespace engine
