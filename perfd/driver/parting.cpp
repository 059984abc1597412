#include "perfd/driver/parting.hpp"

#include <algorithm>
#include <cmath>
#include <thread>

#include "perfd/driver/game.hpp"

namespace perfd {
namespace {

/// Where captures would take longer than this in one play, frames are left out. Later plays then
/// close in on the parting.
constexpr Seconds time_for_captures{1.5};
constexpr int fewest_captures = 8;

Build without_skipping(Build build) {
  for (auto& [name, scene] : build.config.scenes) scene.skip_frames = 0;
  return build;
}

}  // namespace

/// One process, which only goes forward.
class PartingFinder::Replay {
 public:
  Replay(const PartingFinder& finder, const Playthrough& play)
      : finder_{finder},
        pause_{play.pause},
        build_{without_skipping(play.build)},
        game_{build_, finder.settings_, finder.testbed_, {.patience = time_left()}} {
    if (play.is_second_setup) {
      constexpr int enough_to_leave_traces = 40;
      game_.set_up(finder.subject_);
      game_.warm_up(std::min(finder.last_frame(), enough_to_leave_traces));
    }
    game_.set_up(finder.subject_);
  }

  void play_to(int frame) {
    while (frame_ < frame) {
      time_left();
      const int frames = pause_ > Seconds{0} ? 1 : frame - frame_;
      std::this_thread::sleep_for(pause_);
      game_.warm_up(frames);
      frame_ += frames;
    }
  }

  Sighting look(bool with_picture) {
    Sighting seen{frame_};
    protocol::Capture capture = game_.capture(with_picture ? &seen.picture : nullptr);
    seen.hash = std::move(capture.state_hash);
    seen.touched = std::move(capture.touched);
    return seen;
  }

  void quit() { game_.quit(); }

 private:
  /// Throws if there is none.
  Seconds time_left() const {
    const Seconds left = finder_.deadline_ - Clock::now();
    if (left <= Seconds{0}) throw Error{"the search for the parting has run out of time"};
    return left;
  }

  const PartingFinder& finder_;
  Seconds pause_;
  Build build_;
  Game game_;
  int frame_ = 0;
};

PartingFinder::PartingFinder(const Build& reference, Case subject, Settings settings,
                             const Testbed& testbed, Clock::time_point deadline)
    : reference_{reference},
      subject_{std::move(subject)},
      settings_{std::move(settings)},
      testbed_{testbed},
      deadline_{deadline},
      measured_from_{skipped_frames(reference, subject_.scene) + settings_.warmup_frames + 1} {
  // An adapter has drawn nothing before its first step.
  sightings_ = lead(reference.config.wrap ? 0 : 1, last_frame(), false);
}

std::optional<PartedPlays> PartingFinder::find(const Playthrough& other, Passing passing) const {
  std::optional<PartedPlays> parted = follow(sightings_, other, passing);
  if (!parted) return parted;
  // A hash that does not cover the looks has said nothing of the frames on the way.
  const bool by_picture = parted->reference.hash == parted->other.hash;
  if (by_picture && !parted->other.hash.empty()) parted->last_alike = sightings_.front().frame - 1;
  while (!parted->is_exact()) {
    auto closer = follow(lead(parted->last_alike + 1, parted->frame(), by_picture), other, passing);
    if (!closer) break;
    parted = std::move(closer);
  }
  return parted;
}

void PartingFinder::complete(PartedPlays& parted) const {
  if (!parted.reference.picture.empty() || parted.other.picture.empty()) return;
  Replay replay{*this, {reference_}};
  replay.play_to(parted.frame());
  Sighting again = replay.look(true);
  replay.quit();
  if (!again.is_like(parted.other)) parted.reference.picture = std::move(again.picture);
}

std::vector<Sighting> PartingFinder::lead(int first, int last, bool by_picture) const {
  const int longest_stride = (last - first + fewest_captures) / fewest_captures;
  Replay replay{*this, {reference_}};
  std::vector<Sighting> seen;
  Seconds spent{0};
  for (int frame = first; seen.empty() || seen.back().frame < last;) {
    replay.play_to(frame);
    const Clock::time_point started = Clock::now();
    Sighting now = replay.look(by_picture || frame == last);
    if (now.hash.empty() && now.picture.empty() && !std::exchange(by_picture, true)) continue;
    seen.push_back(std::move(now));
    spent += Clock::now() - started;
    const double affordable = (time_for_captures - spent) / spent * seen.size();
    const double stride = std::ceil((last - frame) / std::max(affordable, 1.0));
    frame += std::clamp(static_cast<int>(stride), 1, longest_stride);
  }
  replay.quit();
  return seen;
}

std::optional<PartedPlays> PartingFinder::follow(std::span<const Sighting> led,
                                                 const Playthrough& other, Passing passing) const {
  Replay replay{*this, other};
  std::optional<PartedPlays> parted;
  int last_alike = led.front().frame - 1;
  for (const Sighting& expected : led) {
    const bool is_measured = expected.frame >= measured_from_;
    if (parted && !is_measured) continue;
    replay.play_to(expected.frame);
    Sighting seen = replay.look(!expected.picture.empty());
    if (seen.is_like(expected)) {
      last_alike = expected.frame;
      parted.reset();
      continue;
    }
    if (!parted) {
      if (seen.picture.empty()) seen.picture = replay.look(true).picture;
      parted = {expected, std::move(seen), last_alike};
    }
    if (is_measured || passing == Passing::counts) break;
  }
  replay.quit();
  return parted;
}

int skipped_frames(const Build& build, const std::string& scene) {
  return build.config.wrap ? build.config.scenes.at(scene).skip_frames : 0;
}

}  // namespace perfd
