#pragma once

#include <span>

#include "perfd/driver/measure.hpp"

namespace perfd {

/// Two builds, measured together and judged.
struct Trial {
  RunPair runs;
  Comparison comparison;
};

/// Compares them as a gate would. Throws if either does not run.
Trial run_trial(const Build& base, const Build& head, const Plan& plan, const Testbed& testbed);

/// For the steps of a bisection: keeps only the budgets and the cases of these checks.
Plan narrowed_to(Plan plan, std::span<const Change> checks);

/// The changes of a narrowed plan's budgets. What neither build has yet breaks none.
std::vector<Change> run_narrow_trial(const Build& base, const Build& head, const Plan& plan,
                                     const Testbed& testbed);

}  // namespace perfd
