#pragma once

#include <iosfwd>
#include <string_view>

#include "perfctl/importers/capture.hpp"

namespace perfd::importers {

/// Of CapFrameX, Google Benchmark or hyperfine. `rest` goes on from `head`.
Capture read_json_capture(std::string_view head, std::istream& rest);

}  // namespace perfd::importers
