#pragma once

#include <memory>
#include <string>

#include "game/scenes/scene.hpp"

namespace scenes {

/// The scene that is showing, and the ways from one to the next.
class Game {
 public:
  /// Show a scene before anything else.
  Game(engine::Device& device, Sources sources);

  void go_to(Destination destination);
  void show(std::unique_ptr<Scene> scene);
  /// One tick. False once the player has quit.
  bool update(const engine::Controls& controls);
  void draw(engine::Canvas canvas);

  Studio& studio() { return *studio_; }
  const Scene& scene() const { return *scene_; }

  /// In the endless night.
  std::size_t endless_enemies = 700;

 private:
  void reload();

  Sources sources_;
  std::unique_ptr<Studio> studio_;
  std::unique_ptr<Scene> scene_;
  /// How a reload went, and for how much longer to say so.
  std::string notice_;
  int notice_ticks_ = 0;
};

}  // namespace scenes
