#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "game/engine/controls.hpp"
#include "game/scenes/studio.hpp"

namespace scenes {

struct Destination {
  enum Kind { title, level_select, level, camp, quit };

  Kind kind;
  /// An index into `level_names`.
  std::size_t level_index = 0;
};

/// One screen of the game. Once loaded and drawn, it allocates only when its size or mode changes.
class Scene {
 public:
  virtual ~Scene() = default;

  /// Comes before all else, and again on each reload, when the old studio is about to go.
  virtual void load(Studio& studio) = 0;
  /// One tick. Returns where to go, if not here.
  virtual std::optional<Destination> update(const engine::Controls& controls) = 0;
  /// May leave sprites in the studio's batch.
  virtual void draw(engine::Canvas canvas) = 0;
  virtual std::uint64_t state_hash() const = 0;
};

/// A cursor over a few choices, which either axis moves.
struct Menu {
  std::size_t cursor = 0;

  /// Returns whether the choice was confirmed.
  bool update(const engine::Controls& controls, std::size_t choices) {
    using engine::Button;
    const bool next = controls.was_pressed(Button::down) || controls.was_pressed(Button::right);
    const bool previous = controls.was_pressed(Button::up) || controls.was_pressed(Button::left);
    cursor = (cursor + choices + next - previous) % choices;
    return controls.was_pressed(Button::confirm);
  }
};

}  // namespace scenes
