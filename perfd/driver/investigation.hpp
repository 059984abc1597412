#pragma once

#include <functional>
#include <string>

#include "perfd/driver/bisect.hpp"
#include "perfd/driver/measure.hpp"

namespace perfd {

/// Two builds, measured together and judged.
struct Trial {
  RunPair runs;
  Comparison comparison;

  /// What it says of the head, for a bisection.
  TestResult result() const;
};

/// Compares commits with a good one, as a gate would.
struct Investigation {
  Build good;
  Plan plan;
  std::function<Build(const std::string& commit)> build;
  Testbed testbed;

  /// Throws if the commit does not build or run.
  Trial try_commit(const std::string& commit) const;
  /// For the steps of a bisection: keeps only the budgets and the cases that failed.
  Investigation narrowed_to(const Comparison& failure) const;
};

}  // namespace perfd
