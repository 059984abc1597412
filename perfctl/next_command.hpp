// The commands that a report suggests. `sides` compare the same two builds: `diff 1a2b 3c4d`.
#pragma once

#include <string>
#include <vector>

#include "perfctl/commands.hpp"
#include "perfd/report/report.hpp"

namespace perfd::cli {

/// Measures the leading failure's case again.
std::string command_to_reproduce(const Report& report, const std::vector<std::string>& sides,
                                 const CompareOptions& options);

/// Measures the undecided cases in lockstep, for longer. Empty if more rounds cannot help.
std::string command_to_settle(const Report& report, const std::vector<std::string>& sides,
                              const CompareOptions& options);

}  // namespace perfd::cli
