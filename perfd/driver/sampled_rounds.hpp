#pragma once

#include <deque>

#include "perfd/driver/profiling.hpp"
#include "perfd/driver/sampled_game.hpp"
#include "perfd/support/time_limit.hpp"

namespace perfd {

/// Plays one case of one build or two, in lockstep, and keeps their samples.
class SampledRounds {
 public:
  /// The job's time starts now. The arguments must outlive it.
  SampledRounds(const ProfileJob& job, const ProfileQuestion& question, const Testbed& testbed);

  /// Until the question is answered, or the time is up. Throws Cancelled if that cuts a wait short.
  void play();

  const Sampling& sampling() const { return sampling_; }
  bool has_named_the_game() const;
  /// What either build lacks. Empty if nothing.
  std::string advice() const;

 private:
  using Take = std::function<void(SampledFrame)>;

  bool has_room() const;
  void play_round();
  /// False if the second game does not start beside the first.
  bool play_together(std::span<SampledBuild*> builds, const Take& take);
  void play_apart(SampledBuild* first, SampledBuild* second);
  std::vector<StackSample>& side_of(SampledFrame& frame, const SampledBuild* build) const;
  void keep(SampledFrame frame);
  /// Being stopped so often makes a game's own code slower. So the head plays once in peace, and
  /// each round's samples are scaled to that.
  void play_unsampled();
  void scale_new_frames();

  const ProfileJob& job_;
  const ProfileQuestion& question_;
  Clock::time_point last_frame_by_;
  TimeLimit limit_;
  Testbed testbed_;
  Sampling sampling_;
  /// The base first.
  std::deque<SampledBuild> builds_;
  bool plays_apart_ = job_.base != nullptr && job_.plan.rule.whole_rounds;
  std::size_t round_ = 0, samples_ = 0, scaled_ = 0;
  Series unsampled_ms_;
};

}  // namespace perfd
