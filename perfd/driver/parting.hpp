// Finds the first frame at which two plays of a case part. None of its rounds is ever judged.
//
//   const PartingFinder finder{base, subject, settings, testbed};
//   std::optional<PartedPlays> parted = finder.find({head});
//   if (parted) finder.complete(*parted);
//
// The plays follow one another, and do not take turns, because a pause in one would then be a pause
// in both, and some games cannot run twice.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "perfd/driver/testbed.hpp"
#include "perfd/formats/protocol.hpp"

namespace perfd {

/// One way to play a case.
struct Playthrough {
  const Build& build;
  /// Of real time, before each frame.
  Seconds pause{};
  /// Whether its process has played the case before.
  bool is_second_setup = false;
};

/// What a play showed after one frame.
struct Sighting {
  /// As in Parting.
  int frame = 0;
  std::string hash;
  /// A PNG, if one was asked for and given.
  std::string picture;
  std::vector<protocol::Touch> touched;

  bool is_like(const Sighting& other) const {
    return hash == other.hash &&
           (picture.empty() || other.picture.empty() || picture == other.picture);
  }
};

struct PartedPlays {
  /// Of the first frame that was seen to differ.
  Sighting reference, other;
  /// The last one before it that was seen not to.
  int last_alike = 0;

  int frame() const { return other.frame; }
  bool is_exact() const { return frame() == last_alike + 1; }
};

class PartingFinder {
 public:
  /// Whether a difference counts that is over by the first measured frame, as a menu's would be.
  enum class Passing { counts, is_forgiven };

  /// Plays the reference. Past the `deadline`, whatever has to play throws.
  PartingFinder(const Build& reference, Case subject, Settings settings, const Testbed& testbed,
                Clock::time_point deadline = Clock::time_point::max());

  int measured_from() const { return measured_from_; }
  int last_frame() const { return measured_from_ + settings_.frames - 1; }
  /// Of every frame, unless captures are slow. The last is of the last frame, with its picture.
  std::span<const Sighting> reference() const { return sightings_; }

  /// Nothing if `other` plays like the reference.
  std::optional<PartedPlays> find(const Playthrough& other,
                                  Passing passing = Passing::counts) const;
  /// Plays the reference again for its picture, which is too slow to take of every frame. It stays
  /// without one if it now goes the other's way.
  void complete(PartedPlays& parted) const;

 private:
  class Replay;

  std::vector<Sighting> lead(int first, int last, bool by_picture) const;
  std::optional<PartedPlays> follow(std::span<const Sighting> led, const Playthrough& other,
                                    Passing passing) const;

  const Build& reference_;
  Case subject_;
  Settings settings_;
  const Testbed& testbed_;
  Clock::time_point deadline_;
  int measured_from_;
  std::vector<Sighting> sightings_;
};

/// The frames that a build plays in a scene before its warm-up.
int skipped_frames(const Build& build, const std::string& scene);

}  // namespace perfd
