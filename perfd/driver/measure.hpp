#pragma once

#include <cstddef>

#include "perfd/driver/game.hpp"
#include "perfd/model/config.hpp"
#include "perfd/model/run.hpp"
#include "perfd/support/monitor.hpp"

namespace perfd {

/// Plays the suite's cases with the machine to itself, in a fresh process for each round.
Run measure_alone(const Build& build, const Suite& suite, std::size_t rounds,
                  const Monitor& monitor);

/// As `Run::measured_at` has it.
std::string utc_now();

/// A run that says what is about to be measured, here and now, and has no cases yet.
Run begin_run(const Build& build, const Suite& suite);

/// Ends the game's current case and adds its round to the run, with a picture the first time.
void collect_round(Game& game, Run& run, const Suite& suite, const Case& subject, Pace pace);

}  // namespace perfd
