#pragma once

#include <cstdint>

namespace perfd {

/// Of a stored thing. They start at 1, so 0 is none.
using Id = std::int64_t;
/// Seconds since 1970. 0 is none.
using Timestamp = std::int64_t;

}  // namespace perfd
