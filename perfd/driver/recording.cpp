#include "perfd/driver/recording.hpp"

#include <algorithm>
#include <set>

#include "perfd/support/text.hpp"

namespace perfd {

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
    const auto* const end = dynamic_cast<const GameEnded*>(&error);
    if (end == nullptr || end->has_failed) recording.failure = error.what();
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
