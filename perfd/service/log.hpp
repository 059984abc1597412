#pragma once

#include <string_view>

namespace perfd {

/// One entry on standard error, with the time in UTC.
void log_entry(std::string_view message);

}  // namespace perfd
