#pragma once

#include <memory>

#include "perfd/driver/game.hpp"
#include "perfd/driver/plan.hpp"
#include "perfd/driver/source_finder.hpp"
#include "perfd/explain/profile/question.hpp"

namespace perfd {

/// What lasts from one of a build's sampled rounds to the next.
struct SampledBuild {
  const Build& build;
  StackTable& table;
  std::unique_ptr<Profiler> profiler;
  SourceFinder sources{build.directory};
  /// Whether its adapter gives the stacks, so that the profiler has no part.
  bool gives_stacks = false;
};

/// One process, set up for a case, whose frames give stacks in place of times.
class SampledGame {
 public:
  /// The arguments must outlive it. `rivals` is as in GameOptions.
  SampledGame(SampledBuild& source, const ProfileQuestion& question, const Plan& plan,
              const Testbed& testbed, const std::shared_ptr<Rivals>& rivals);

  void warm_up(std::size_t frames) { game_.warm_up(frames); }
  /// Call once, after the warm-up.
  void begin_sampling();
  std::vector<StackSample> play_frame();
  void quit();

 private:
  std::vector<StackSample> ask_adapter();

  SampledBuild& source_;
  Resource resource_;
  std::string phase_;
  Game game_;
  /// After the game, since a traced process cannot be reaped.
  std::unique_ptr<Sampler> sampler_;
};

}  // namespace perfd
