// Results go to standard output; progress and errors go to standard error.
#pragma once

#include <string>
#include <string_view>

#include "perfd/report/table.hpp"
#include "perfd/support/monitor.hpp"

namespace perfd::cli {

/// Colours on a terminal, unless NO_COLOR is set.
Painter painter();

void print_result(std::string_view text);
void print_note(std::string_view text);

/// On a terminal, one line that rewrites itself; in a log, a line for each stage.
Monitor progress_monitor();

}  // namespace perfd::cli
