#pragma once

#include <span>

#include "perfd/model/comparison.hpp"

namespace perfd {

/// Everything there is to say about two runs: the budgets' verdicts, what else moved, and why.
/// Throws if the runs have nothing in common, or the budgets nothing to do with them.
Comparison compare(const Run& base, const Run& head, std::span<const Budget> budgets);

}  // namespace perfd
