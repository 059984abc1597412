// A person plays a wrapped game, and then the wrapper plays the same input.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "perfd/driver/game.hpp"

namespace perfd {

/// Of a wrapped game's clock.
inline constexpr int ticks_per_second = 60;

struct Recording {
  enum class Ending {
    /// The window was closed, or we were told to stop.
    stopped,
    frame_limit,
    /// So the last input may have worked a menu.
    game_exited
  };

  std::vector<InputEvent> input;
  /// From frame 1.
  std::vector<double> frame_ms;
  /// Of the picture, by frame. There is about one a second.
  std::map<int, std::string> hashes;
  Ending ending = Ending::stopped;
  /// What went wrong, if the game failed.
  std::string failure;

  int frames() const { return static_cast<int>(frame_ms.size()); }
  /// Of a key or a button. The pointer may move with nobody playing.
  std::optional<int> first_press() const;
};

struct RecordingOptions {
  int most_frames = 0;
  std::function<bool()> should_stop;
  /// Gets each frame's input at once, to keep it from whatever happens next.
  std::function<void(std::span<const InputEvent>)> keep;
};

/// `game` is set up, and played by hand. However it ends, what was played is returned.
Recording record_play(Game& game, const RecordingOptions& options, const Monitor& monitor);

struct ReplayCheck {
  /// The last frame whose picture was as recorded, before any that was not.
  int last_equal = 0;
  std::optional<int> first_unequal;
  /// Why it could not be played to its end, if it could not.
  std::string failure;
  /// A PNG of the frame that was asked for, if that was reached.
  std::optional<std::string> picture;
};

/// Plays the scene's input as a round does, until both the recording and `pictured_frame` are over.
ReplayCheck check_replay(Build build, const Case& subject, const Settings& settings,
                         const Recording& recording, int pictured_frame, const Testbed& testbed);

}  // namespace perfd
