// The commands that a report suggests. `sides` compare the same two builds: `diff 1a2b 3c4d`.
#pragma once

#include <string>
#include <vector>

#include "perfctl/options.hpp"
#include "perfd/report/report.hpp"

namespace perfd::cli {

/// Measures the leading failure's case again.
std::string command_to_reproduce(const Report& report, const std::vector<std::string>& sides,
                                 const CompareOptions& options);

/// Measures the undecided cases in lockstep, for longer. Empty if more rounds cannot help.
std::string command_to_settle(const Report& report, const std::vector<std::string>& sides,
                              const CompareOptions& options);

/// Asks for more captures. Empty if it is the drift between them that is in the way.
std::string advice_for_imports(const Report& report);

}  // namespace perfd::cli
