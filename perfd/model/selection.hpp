#pragma once

#include <string>
#include <vector>

#include "perfd/model/config.hpp"

namespace perfd {

/// Which cases to measure: a suite, with any of its lists replaced from the command line.
struct Selection {
  std::string suite = "default";
  std::vector<std::string> scenes;
  std::vector<int> entities;
  std::vector<std::string> sizes;

  /// Selects these cases of a run, and any others that their scenes, rungs and sizes combine to.
  static Selection covering(const Run& run, const std::vector<Case>& cases);

  Suite apply_to(const Config& config) const;
  /// Keeps budgets that were written for the whole suite from misfiring on a part of it.
  Config adapt(Config config) const;
};

}  // namespace perfd
