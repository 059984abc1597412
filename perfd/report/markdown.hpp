#pragma once

#include <string>

#include "perfd/report/report.hpp"

namespace perfd {

/// Short enough for a pull-request comment, however large the suite.
std::string verdict_markdown(const Report& report);

}  // namespace perfd
