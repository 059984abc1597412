// What a comparison says of metrics that have no budget: that they moved, or did not.
#pragma once

#include <span>
#include <vector>

#include "perfd/model/comparison.hpp"

namespace perfd {

/// One for each metric that is worth a look in any case, and that `judged` does not have.
std::vector<Change> remarks_on(const Run& base, const Run& head, std::span<const Change> judged);

/// Takes back "moved" from changes that are below what a budget on the same series ignores.
void ignore_small_changes(std::span<Change> changes, std::span<const Budget> budgets);

/// The frame times and counters of which more rounds might yet say something else, each with the
/// rounds that it `wants`.
std::vector<Change> unsettled_remarks(const Run& base, const Run& head,
                                      std::span<const Budget> budgets);

/// Those in which the few rounds on all cores hint at another change than one core shows.
std::vector<Case> cases_that_cores_change(const Run& base, const Run& head);

}  // namespace perfd
