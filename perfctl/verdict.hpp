// What diff and gate share.
#pragma once

#include "perfctl/commands.hpp"
#include "perfctl/project.hpp"
#include "perfd/report/report.hpp"

namespace perfd::cli {

/// Builds both sides, measures them in lockstep under the base's suite and budgets, and delivers.
Exit compare_revisions(Project& project, const Revision& base, const Revision& head,
                       const CompareOptions& options);

/// Prints the report, and returns the status to exit with.
Exit deliver(const Report& report, const CompareOptions& options);

}  // namespace perfd::cli
