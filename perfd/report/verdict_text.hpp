#pragma once

#include <string>

#include "perfd/report/report.hpp"
#include "perfd/report/table.hpp"

namespace perfd {

/// One sentence, and then what changed. `every_metric` also lists what did not.
std::string verdict_text(const Report& report, bool every_metric, Painter paint);

}  // namespace perfd
