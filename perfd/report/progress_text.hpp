#pragma once

#include <string>
#include <vector>

#include "perfd/report/table.hpp"
#include "perfd/support/monitor.hpp"

namespace perfd {

/// `round 4 on one core: horde/100 at 160x90, about 12 s left`.
std::string progress_line(const Progress& progress);

/// For a log: that line, and how the cases stand.
std::string progress_summary(const Progress& progress);

/// For a terminal: a line for each case, those that play on first if there is no room for all.
std::vector<std::string> estimate_lines(const Progress& progress, std::size_t most_lines);

}  // namespace perfd
