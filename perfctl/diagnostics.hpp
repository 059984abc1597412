// What `perfctl doctor` tries.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "perfd/driver/testbed.hpp"

namespace perfd::cli {

enum class Health { ok, warning, problem };
constexpr auto spellings_of(Health) {
  return std::array{"ok", "warning", "problem"};
}

struct Diagnosis {
  std::string check;
  Health health = Health::ok;
  std::string found;
  /// What to do, unless all is well.
  std::string advice;
};

/// Builds the game and plays it. Stops at a fault that leaves nothing more to try.
std::vector<Diagnosis> diagnose(const Build& build, const Suite& suite, const Testbed& testbed);

}  // namespace perfd::cli
