#include "perfd/driver/measure.hpp"

#include <fmt/chrono.h>

#include "perfd/driver/time_estimator.hpp"
#include "perfd/formats/frames.hpp"
#include "perfd/process/machine.hpp"

namespace perfd {

Run measure_alone(const Build& build, const Suite& suite, std::size_t rounds,
                  const Monitor& monitor) {
  Run run = begin_run(build, suite);
  std::vector<Case> cases;
  TimeEstimator estimator;
  for (std::size_t round = 1; round <= rounds; ++round) {
    Game game{build, suite.settings, Game::Idle::running, monitor.stop};
    if (round == 1) {
      run.game = game.info();
      suite.require_scenes(run.game.scenes);
      build.config.require_budgets_match(run.game.scenes);
      cases = suite.cases(run.game.scenes);
    }
    for (std::size_t index = 0; index < cases.size(); ++index) {
      monitor.report({fmt::format("round {} of {}", round, rounds), to_string(cases[index]),
                      estimator.time_left(cases, index, rounds - round)});
      const Clock::time_point started = Clock::now();
      game.start_case(cases[index]);
      game.record(suite.settings.frames);
      collect_round(game, run, suite, cases[index], Pace::alone);
      estimator.record(cases[index], Clock::now() - started);
    }
    game.quit();
  }
  return run;
}

std::string utc_now() {
  return fmt::format("{:%Y-%m-%dT%H:%M:%S}Z", fmt::gmtime(std::time(nullptr)));
}

Run begin_run(const Build& build, const Suite& suite) {
  return {.project = build.config.name,
          .suite = suite.name,
          .measured_at = utc_now(),
          .commit = build.commit,
          .dirty = build.dirty,
          .machine = this_machine(),
          .settings = suite.settings,
          .channels = build.config.channels,
          .shard = suite.shard};
}

void collect_round(Game& game, Run& run, const Suite& suite, const Case& subject, Pace pace) {
  const bool is_first = !run.cases.contains(subject);
  CaseRecord& record = run.cases[subject];
  Round round = game.finish_case(is_first && suite.pictures ? &record.picture : nullptr);
  if (!is_first) require_same_channels(record.any_round(), round);
  record.at(pace).push_back(std::move(round));
}

}  // namespace perfd
