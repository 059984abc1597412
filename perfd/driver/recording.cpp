#include "perfd/driver/recording.hpp"

#include <algorithm>
#include <set>

#include "perfd/support/text.hpp"

namespace perfd {
namespace {

/// The log that follows the first line is the game's own, and may say anything.
bool says(const Error& error, std::string_view words) {
  return first_line(error.what(), std::string::npos).find(words) != std::string::npos;
}

/// Empty if `error` only tells that the game was quit.
std::string failure_behind(const Error& error, Game& game) {
  if (says(error, "exited with status 0")) return "";
  if (!says(error, "the game ended")) return error.what();
  // The wrapper says so while the game is still exiting. Asking again finds out how that went.
  try {
    game.play_by_hand();
  } catch (const Error& exit) {
    const bool has_failed = says(exit, "exited with status") || says(exit, "was killed by");
    if (has_failed && !says(exit, "exited with status 0")) return exit.what();
  }
  return "";
}

}  // namespace

std::optional<int> Recording::first_press() const {
  const auto press = std::ranges::find_if(input, [](const InputEvent& event) {
    return event.kind == InputKind::key_down || event.kind == InputKind::button_down;
  });
  return press == input.end() ? std::nullopt : std::optional{press->frame};
}

Recording record_play(Game& game, const RecordingOptions& options, const Monitor& monitor) {
  Recording recording;
  try {
    for (bool is_over = false; !is_over;) {
      const protocol::HandPlayed played = game.play_by_hand();
      recording.frame_ms.push_back(played.frame_ms);
      recording.input.insert(recording.input.end(), played.input.begin(), played.input.end());
      if (!played.input.empty()) options.keep(played.input);

      const int frame = recording.frames();
      if (frame == options.most_frames) recording.ending = Recording::Ending::frame_limit;
      is_over = frame == options.most_frames || played.is_closed || options.should_stop();
      // A closed window has no picture.
      if (played.is_closed || (frame % ticks_per_second != 1 && !is_over)) continue;
      recording.hashes[frame] = game.capture().state_hash;
      monitor.report({"recording", fmt::format("frame {}, {}", frame,
                                               counted(recording.input.size(), "event"))});
    }
  } catch (const Error& error) {
    recording.failure = failure_behind(error, game);
    recording.ending = Recording::Ending::game_exited;
  }
  return recording;
}

ReplayCheck check_replay(Build build, const Case& subject, const Settings& settings,
                         const Recording& recording, int pictured_frame, const Testbed& testbed) {
  std::set<int> stops{pictured_frame};
  for (const auto& [frame, hash] : recording.hashes) stops.insert(frame);
  build.config.scenes.at(subject.scene).skip_frames = 0;

  ReplayCheck check;
  try {
    testbed.monitor.report({"replaying"});
    Game game{build, settings, testbed};
    game.set_up(subject);
    for (int played = 0; const int frame : stops) {
      testbed.monitor.report({"replaying", fmt::format("frame {} of {}", played, *stops.rbegin())});
      game.warm_up(frame - std::exchange(played, frame));
      std::string picture;
      const std::string hash =
          game.capture(frame == pictured_frame ? &picture : nullptr).state_hash;
      if (frame == pictured_frame) check.picture = std::move(picture);
      if (!check.first_unequal && recording.hashes.contains(frame)) {
        if (hash == recording.hashes.at(frame)) {
          check.last_equal = frame;
        } else {
          check.first_unequal = frame;
        }
      }
      if (check.first_unequal && check.picture) break;
    }
  } catch (const Cancelled&) {
    throw;
  } catch (const Error& error) {
    check.failure = error.what();
  }
  return check;
}

}  // namespace perfd
