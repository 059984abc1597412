// A run file in a fraction of its size. Each array of frames becomes whole numbers around its
// median. Their first bytes are stored together, then their second bytes and so on, so that zstd
// sees the noise in one plane and almost nothing in the others.
#pragma once

#include <string>
#include <string_view>

#include "perfd/formats/run_view.hpp"

namespace perfd {

/// Keeps a time to the microsecond, or to the nanosecond where the median is under 0.1 ms, and all
/// else exactly.
std::string pack_run(const RunView& file);
std::string unpack_run(std::string_view packed);

}  // namespace perfd
