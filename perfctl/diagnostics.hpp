// What `perfctl doctor` tries.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "perfctl/diagnosis.hpp"
#include "perfd/driver/testbed.hpp"

namespace perfd::cli {

inline constexpr std::array doctor_checks{"build",       "protocol",    "timing", "window",
                                          "determinism", "conformance", "vsync",  "measurement",
                                          "budgets",     "noise"};

struct Checkup {
  /// One of `doctor_checks`. Empty means all.
  std::string only;
  /// For determinism, in place of the suite's. 0 leaves those.
  int frames = 0;
};

/// Builds the game and plays it. Stops at a fault that leaves nothing more to try.
std::vector<Diagnosis> diagnose(const Build& build, const Suite& suite, const Checkup& checkup,
                                const Testbed& testbed);

}  // namespace perfd::cli
