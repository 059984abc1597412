#pragma once

#include <exception>
#include <functional>
#include <memory>
#include <optional>

#include "perfd/driver/match.hpp"

namespace perfd {

/// What a case cost on all cores, and so what to expect of it on one.
struct Footprint {
  /// Of each frame, for whichever build took more.
  Series cpu_ms;
  /// Of both builds together.
  double memory_kb = 0;
  Seconds time{}, launch_time{};
  /// Whether it needs nothing but its core, so that others could play on theirs meanwhile.
  bool is_self_contained = false;

  static Footprint of(std::span<const Played> played, Seconds time);
};

/// Plays rounds with both builds and the driver confined to one core. While cores are spare, each
/// plays a round of its own.
class OneCore {
 public:
  struct Job {
    Play play;
    /// Without one, the case has not played on all cores, and has no other way to.
    std::optional<Footprint> footprint;
  };
  struct Result {
    /// Empty if the game does not work on one core.
    std::vector<Played> played;
    /// Why not.
    std::string trouble;
    /// How it failed beside other copies of itself, before it was played without them.
    std::string clash;
    Seconds time{};
  };

  /// The arguments must outlive it.
  OneCore(const Plan& plan, const Testbed& testbed);

  /// How many of these would be played at once.
  std::size_t lanes_for(std::span<const Job> jobs);
  /// One result for each job. `starting` is called for each, by one thread at a time.
  std::vector<Result> play(std::span<const Job> jobs,
                           const std::function<void(const Case&)>& starting);

 private:
  struct Queue;

  /// Plays jobs on that core until none is left, one fails anywhere, or the core must go back.
  void work_on(int core, bool is_borrowed, Queue& queue) const;
  Result play_on(int core, const Job& job, std::optional<Match>& match) const;
  /// After the job failed with `error`, finds out whether one core is to blame.
  Result recover(const Job& job, const std::exception_ptr& error, bool had_company);
  std::vector<int> cores_for(std::span<const Job> jobs);

  const Plan& plan_;
  const Testbed& testbed_;
  std::unique_ptr<CoreClaim> claim_;
  bool allows_company_ = true;
  /// Why no case is to be tried again, once one has hung or crashed.
  std::string breakage_;
};

}  // namespace perfd
