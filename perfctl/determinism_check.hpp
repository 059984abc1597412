#pragma once

#include <span>
#include <vector>

#include "perfctl/diagnosis.hpp"
#include "perfd/driver/testbed.hpp"

namespace perfd::cli {

/// Plays each case in ways that must all give the same frames. Where they do not, it finds the
/// frame and what it takes, and writes the pictures. Throws if the game fails.
std::vector<Diagnosis> check_determinism(const Build& build, std::span<const Case> cases,
                                         const Settings& settings, const Testbed& testbed);

}  // namespace perfd::cli
