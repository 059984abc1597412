// Results go to standard output; progress and errors go to standard error.
#pragma once

#include <optional>
#include <string_view>

#include "perfd/driver/testbed.hpp"
#include "perfd/report/table.hpp"

namespace perfd::cli {

/// Colours on a terminal, unless NO_COLOR is set.
Painter painter();

void print_result(std::string_view text);
void print_note(std::string_view text);
/// Whether the user says yes, which Enter does. Nothing if there is no terminal to ask on.
std::optional<bool> confirm(std::string_view question);

/// This machine. Its progress rewrites itself on a terminal, and is an occasional line in a log.
Testbed console_testbed();

}  // namespace perfd::cli
