// What a check's noise says about its chances: to be decided, and to be fooled.
#pragma once

#include <span>

#include "perfd/model/comparison.hpp"

namespace perfd {

/// About how many rounds in all would decide an inconclusive check. It may be infinite.
double rounds_to_decide(const Change& change);

/// Whether `rounds` in all would not decide it, even if it has been unlucky so far.
bool is_hopeless(const Change& change, std::size_t rounds);

/// How many of `all` are noisy enough to have come as far past their budgets as `change` has, by
/// chance. It is among them, and counts as one. Nothing if it is not past its own.
std::optional<double> rivals_of(const Change& change, std::span<const Change> all);

}  // namespace perfd
