// The commands that a report suggests. `sides` compare the same two builds: `diff 1a2b 3c4d`.
#pragma once

#include <string>
#include <vector>

#include "perfctl/options.hpp"
#include "perfd/report/report.hpp"

namespace perfd::cli {

/// Fills in `reproduce` for a failure, or `settle` or `advice` for an inconclusive verdict.
void suggest_next_command(Report& report, const std::vector<std::string>& sides,
                          const CompareOptions& options);

}  // namespace perfd::cli
