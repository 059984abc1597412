#pragma once

#include <string>

#include "perfd/model/summary.hpp"
#include "perfd/report/table.hpp"

namespace perfd {

/// A table for each scene and window size; `with_scopes` adds each one's scopes beneath it.
std::string run_text(const Run& run, const Summary& summary, bool with_scopes, Painter paint);

}  // namespace perfd
