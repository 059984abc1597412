#pragma once

#include <memory>

#include <glm/vec2.hpp>

#include "game/engine/controls.hpp"
#include "game/engine/screen.hpp"

struct GLFWwindow;

namespace engine {

enum class Vsync { off, on };

/// The one resizable window, with an OpenGL 3.3 core context.
class Window final : public Screen {
 public:
  Window(const char* title, glm::ivec2 size, Vsync vsync);

  /// Takes in events. False once the user has closed the window.
  bool poll(Controls& controls);

  void resize(glm::ivec2 size) override;
  Canvas canvas() override;
  void present() override;

 private:
  struct Close {
    void operator()(GLFWwindow* window) const;
  };
  std::unique_ptr<GLFWwindow, Close> window_;
};

}  // namespace engine
