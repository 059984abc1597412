#pragma once

#include <chrono>

#include "perfd/model/run.hpp"

namespace perfd {

/// The machine that we are running on. `cores` counts those that we may use.
Machine this_machine();

/// Watches what else the machine does, from its construction on.
class LoadMeter {
 public:
  /// How many cores, on average, were busy with neither us nor our finished children.
  double foreign_cores() const;

 private:
  static double foreign_cpu_seconds();

  std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
  double foreign_at_start_s_ = foreign_cpu_seconds();
};

}  // namespace perfd
