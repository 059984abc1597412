#pragma once

#include <string>

#include "perfd/model/comparison.hpp"
#include "perfd/model/summary.hpp"

namespace perfd {

/// A row for each case and a column for each metric. A rung's row repeats its ladder's metrics.
std::string run_csv(Summary summary);
/// A row for each change.
std::string verdict_csv(const Comparison& comparison);

}  // namespace perfd
