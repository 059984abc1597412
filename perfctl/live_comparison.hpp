#pragma once

#include "perfctl/options.hpp"
#include "perfctl/project.hpp"

namespace perfd::cli {

/// Measures two builds in lockstep under the base's suite and budgets, and delivers the verdict.
/// A head with no name is the working tree, and a base with none is its merge base.
Exit compare_live(const CompareOptions& options);

}  // namespace perfd::cli
