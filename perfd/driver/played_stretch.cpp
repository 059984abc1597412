#include "perfd/driver/played_stretch.hpp"

#include <cmath>

#include "perfd/formats/key_names.hpp"
#include "perfd/stats/statistics.hpp"

namespace perfd {
namespace {

/// The way out of a game is a few keys in a menu, which Escape usually opens.
int last_frame_before_quitting(const Recording& recording) {
  constexpr int usual_way_out = 3 * ticks_per_second, longest_way_out = 10 * ticks_per_second;
  const int play_begins = recording.first_press().value_or(1);
  const int length = recording.frames() - play_begins;
  const int escape = parse_key_name("escape").code;
  const auto menu = std::ranges::find_if(recording.input, [&](const InputEvent& event) {
    return event.kind == InputKind::key_down && event.code == escape &&
           event.frame > recording.frames() - std::min(longest_way_out, length / 2);
  });
  const int last = recording.frames() - std::min(usual_way_out, length / 4);
  return menu == recording.input.end() ? last : std::min(last, menu->frame - 1);
}

}  // namespace

FrameRange frames_in_play(const Recording& recording) {
  const bool has_exited = recording.ending == Recording::Ending::game_exited;
  return {recording.first_press().value_or(1),
          has_exited ? last_frame_before_quitting(recording) : recording.frames()};
}

FrameRange measured_frames(int skip_frames, const Settings& settings) {
  const int before = skip_frames + settings.warmup_frames;
  return {before + 1, before + settings.frames};
}

int choose_skip_frames(const Recording& recording, const Settings& settings) {
  // The way in is through menus too, which may be as heavy as the game.
  constexpr int usual_way_in = 5 * ticks_per_second;
  // Each round plays the skipped frames, so going twice as far must find a tenth more work.
  constexpr double worth_doubling = 1.1;

  const FrameRange play = frames_in_play(recording);
  const int latest = play.last - measured_frames(0, settings).last;
  const int earliest = play.first - 1;
  if (latest < earliest) return std::max(latest, 0);

  int best = latest;
  double best_worth = -1;
  for (int skip = earliest + std::min(usual_way_in, (latest - earliest) / 2); skip <= latest;
       skip += std::max(settings.frames / 20, 1)) {
    const auto [first, last] = measured_frames(skip, settings);
    // The median, so that loading a level does not pass for heavy play.
    const double worth = median_between(recording.frame_ms, first - 1, last) /
                         std::pow(worth_doubling, std::log2(last));
    if (worth <= best_worth) continue;
    best = skip;
    best_worth = worth;
  }
  return best;
}

}  // namespace perfd
