#include "perfd/driver/measure.hpp"

#include "perfd/driver/parted_builds.hpp"
#include "perfd/driver/shared_helpers.hpp"
#include "perfd/support/text.hpp"

namespace perfd {
namespace {

/// Has the builds take turns or, if the game allows only one copy of itself, play one at a time.
RunPair measure_pair(const Build& base, const Build& head, const Plan& plan, const Testbed& testbed,
                     const std::function<void(Lockstep&)>& play) {
  std::optional<Lockstep> lockstep;
  try {
    with_shared_helpers(base, plan.suite, testbed,
                        [&] { play(lockstep.emplace(std::vector{&base, &head}, plan, testbed)); });
    return {lockstep->take_run(0), lockstep->take_run(1)};
  } catch (const FailedToStart& failure) {
    const bool has_played_together = lockstep && !lockstep->head().cases.empty();
    if (!failure.had_company || has_played_together) throw;
    lockstep.reset();
    Plan apart = plan;
    apart.rule.whole_rounds = true;
    RunPair runs = measure_pair(base, head, apart, testbed, play);
    add_doubt(
        runs.head.doubts,
        {"single_instance",
         fmt::format("the game starts only while no other copy runs, so the builds played one at "
                     "a time, as with --whole-rounds, which is far noisier; let it run twice when "
                     "PERFD_BENCH is 1 ({})",
                     first_line(failure.what(), 300))});
    return runs;
  }
}

}  // namespace

Run measure_alone(const Build& build, const Suite& suite, std::size_t rounds,
                  const Testbed& testbed) {
  Plan plan{build.config, suite};
  // The game may be older than some scenes of the perf.toml that it has borrowed.
  plan.scenes_may_be_absent = !build.harness_from.empty();
  Lockstep lockstep{{&build}, plan, testbed};
  play_rounds(lockstep, rounds);
  Run run = lockstep.take_run(0);
  if (run.cases.empty()) suite.require_scenes(run.game.scenes);
  return run;
}

RunPair measure_until_decided(const Build& base, const Build& head, const Plan& plan,
                              const Testbed& testbed) {
  return measure_pair(base, head, plan, testbed, [&](Lockstep& lockstep) {
    const Clock::time_point started = Clock::now();
    play_until_decided(lockstep, plan.config.budgets, plan.rule);
    const bool reopens = locate_partings({base, lockstep.run_of(0)}, {head, lockstep.run_of(1)},
                                         plan, testbed, Clock::now() - started);
    if (reopens && !lockstep.out_of_time())
      play_until_decided(lockstep, plan.config.budgets, plan.rule);
  });
}

RunPair measure_rounds(const Build& base, const Build& head, const Plan& plan,
                       const Testbed& testbed) {
  const Clock::time_point started = Clock::now();
  RunPair runs = measure_pair(base, head, plan, testbed, [&](Lockstep& lockstep) {
    play_rounds(lockstep, plan.rule.min_rounds);
  });
  runs.round_time = Seconds{Clock::now() - started} / plan.rule.min_rounds;
  return runs;
}

}  // namespace perfd
