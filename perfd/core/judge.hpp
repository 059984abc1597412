#pragma once

#include <span>
#include <vector>

#include "perfd/core/verdict.hpp"

namespace perfd {

/// One change for each budget and each case or ladder that it covers. Throws if a budget names a
/// channel or a scope that neither run has.
std::vector<Change> judge(const Run& base, const Run& head, std::span<const Budget> budgets);

/// The cases that both runs have.
std::vector<Case> common_cases(const Run& base, const Run& head);

}  // namespace perfd
