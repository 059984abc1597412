// A large history of simulated runs, put in through the store's own functions.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>

#include "perfd/model/run.hpp"

namespace perfd::bench {

constexpr std::size_t seeded_cases = 100;
constexpr std::size_t runs_with_frames = 100;

/// Four channels and two scopes for each case. The same seed gives the same run.
Run simulated_run(const std::string& commit, unsigned seed, std::size_t rounds, std::size_t frames,
                  std::size_t cases = seeded_cases);

/// Makes `folder/game`, a repository of that many commits, and `folder/data`, with a result for
/// each. The newest `runs_with_frames` have 5 rounds of 100 frames; the others are thinned.
/// Returns the newest commit.
std::string seed_history(const std::filesystem::path& folder, std::size_t commits,
                         std::size_t cases = seeded_cases);

}  // namespace perfd::bench
