// Holds an adapter to the rules of the protocol that a measurement relies on, but would not notice
// to be broken.
#pragma once

#include <span>
#include <vector>

#include "perfctl/diagnosis.hpp"
#include "perfd/driver/testbed.hpp"

namespace perfd::cli {

/// One for each rule that is broken, or one that says that none is. `repeats` is whether the game
/// has been seen to play the same frames each time, without which two plays cannot be compared.
std::vector<Diagnosis> check_conformance(const Build& build, std::span<const Case> cases,
                                         const Settings& settings, bool repeats,
                                         const Testbed& testbed);

}  // namespace perfd::cli
