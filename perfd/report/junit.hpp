#pragma once

#include <string>

#include "perfd/report/report.hpp"

namespace perfd {

/// A test case for each budget on each case. An inconclusive or accepted one is skipped.
std::string verdict_junit(const Report& report);

}  // namespace perfd
