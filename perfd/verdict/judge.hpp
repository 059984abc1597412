#pragma once

#include <span>
#include <vector>

#include "perfd/model/comparison.hpp"
#include "perfd/stats/error_rates.hpp"

namespace perfd {

/// One change for each budget and each case or ladder that it covers. Throws if a budget names a
/// channel or a scope that neither run has.
std::vector<Change> judge(const Run& base, const Run& head, std::span<const Budget> budgets);

/// Whether the runs have enough of what the budget watches for `judge` to make any check of it.
bool can_judge(const Budget& budget, const Run& base, const Run& head);

/// For `checks` checks of these budgets.
ErrorRates error_rates(bool paired, std::span<const Budget> budgets, std::size_t checks);

/// The most changes that `judge` could give for these cases.
std::size_t count_checks(std::span<const Budget> budgets, const std::vector<Case>& cases);

}  // namespace perfd
