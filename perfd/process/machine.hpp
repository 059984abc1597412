#pragma once

#include "perfd/driver/testbed.hpp"

namespace perfd {

/// Plays games on the machine that we are running on.
Testbed local_testbed(Monitor monitor = {});

/// Watches what else the machine does, from its construction on.
class LoadMeter {
 public:
  /// How many cores, on average, were busy with neither us nor our finished children.
  double foreign_cores() const;

 private:
  static double foreign_cpu_seconds();

  Clock::time_point started_ = Clock::now();
  double foreign_at_start_s_ = foreign_cpu_seconds();
};

}  // namespace perfd
