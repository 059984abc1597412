#include "perfd/driver/measure.hpp"

namespace perfd {

Run measure_alone(const Build& build, const Suite& suite, std::size_t rounds,
                  const Testbed& testbed) {
  const Plan plan{build.config, suite};
  Lockstep lockstep{{&build}, plan, testbed};
  while (rounds-- > 0) lockstep.play(any_case, Pace::alone, rounds);
  return lockstep.take_run(0);
}

RunPair measure_until_decided(const Build& base, const Build& head, const Plan& plan,
                              const Testbed& testbed) {
  Lockstep lockstep{{&base, &head}, plan, testbed};
  play_until_decided(lockstep, plan.config.budgets, plan.rule);
  return {lockstep.take_run(0), lockstep.take_run(1)};
}

RunPair measure_rounds(const Build& base, const Build& head, const Plan& plan,
                       const Testbed& testbed) {
  const Clock::time_point started = Clock::now();
  Lockstep lockstep{{&base, &head}, plan, testbed};
  const Pace pace = plan.rule.whole_rounds ? Pace::alone : Pace::lockstep;
  for (std::size_t left = plan.rule.min_rounds; left-- > 0;) lockstep.play(any_case, pace, left);
  return {lockstep.take_run(0), lockstep.take_run(1),
          Seconds{Clock::now() - started} / plan.rule.min_rounds};
}

}  // namespace perfd
