// Runs and budgets with scripted numbers.
#pragma once

#include <string>
#include <vector>

#include "perfd/model/comparison.hpp"

namespace perfd {

Case horde(int entities = 100, Size size = {320, 180});

/// Ten frames, in which each channel holds one value.
Round flat_round(const std::map<std::string, double>& channels,
                 const std::map<std::string, double>& scopes = {});
/// A round for each frame time.
std::vector<Round> rounds_at(const std::vector<double>& frame_ms);

void add_case(Run& run, const Case& subject, std::vector<Round> rounds, Pace pace = Pace::alone);
/// One case, measured apart from any other run.
Run stored_run(std::vector<Round> rounds);
/// One case, in lockstep with every other run from here.
Run paired_run(std::vector<Round> rounds);

/// `toml` is what follows a `[[budgets]]` line.
std::vector<Budget> budgets(const std::string& toml);

/// The first change with that metric, as `Metric::label` names it.
Change change_in(const Comparison& comparison, const std::string& metric);

}  // namespace perfd
