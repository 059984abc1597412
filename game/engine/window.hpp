#pragma once

#include <memory>

#include <glm/vec2.hpp>

#include "game/engine/texture.hpp"

struct GLFWwindow;

namespace engine {

/// Directions answer to both WASD and the arrows.
enum class Key { left, right, up, down, space, escape };

/// The one resizable window, with an OpenGL 3.3 core context and vsync.
class Window {
 public:
  Window(const char* title, glm::ivec2 size);

  /// Takes in events. False once the user has closed the window.
  bool poll();
  /// Whether the key is down, or was tapped since the last look.
  bool is_down(Key key) const;
  Canvas canvas() const;
  void present();

 private:
  struct Close {
    void operator()(GLFWwindow* window) const;
  };
  std::unique_ptr<GLFWwindow, Close> window_;
};

}  // namespace engine
