#pragma once

#include <functional>
#include <memory>

#include "game/scenes/draw/iris.hpp"
#include "game/scenes/draw/pause.hpp"
#include "game/scenes/draw/world_view.hpp"
#include "game/scenes/scene.hpp"

namespace scenes {

/// A level being played, with its level-ups, its pause, its end and its restarts.
class Night final : public Scene {
 public:
  /// Steers in place of the controls, which still pause and restart.
  using Autopilot = std::function<world::Input(const world::World&)>;

  /// The settings decide the options' choice of reference paths.
  Night(std::size_t level_index, const world::WorldOptions& options, Autopilot autopilot = {})
      : level_index_{level_index}, options_{options}, autopilot_{std::move(autopilot)} {}

  /// The night goes on with the new art, unless its rules have changed too.
  void load(Studio& studio) override;
  std::optional<Destination> update(const engine::Controls& controls) override;
  void draw(engine::Canvas canvas) override;
  std::uint64_t state_hash() const override { return world_->state_hash(); }

  const world::World& world() const { return *world_; }

 private:
  enum class Mode { playing, choosing, paused, over };

  void enter(Mode mode);
  void play(const world::Input& input);
  std::optional<Destination> update_pause(const engine::Controls& controls);
  std::optional<Destination> update_ending(const engine::Controls& controls);
  /// A key that was being hammered in the fight must not choose for the player.
  bool menu_is_ready() const { return ticks_in_mode_ > 20; }
  void draw_world(engine::Canvas canvas);
  void draw_ending(engine::Rect screen) const;

  std::size_t level_index_;
  world::WorldOptions options_;
  Autopilot autopilot_;
  Studio* studio_ = nullptr;
  std::optional<world::World> world_;
  std::optional<WorldView> view_;
  std::unique_ptr<PauseBackground> pause_;
  Iris iris_;
  Mode mode_ = Mode::playing;
  int ticks_in_mode_ = 0;
  Menu menu_;
  /// The key that chose something does not also flare.
  bool flare_is_armed_ = false;
};

}  // namespace scenes
