#pragma once

#include <chrono>
#include <string>

#include <fmt/chrono.h>

namespace perfd {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

inline double milliseconds(Seconds duration) {
  return 1000 * duration.count();
}

inline Clock::time_point deadline_in(Seconds wait) {
  return Clock::now() + std::chrono::duration_cast<Clock::duration>(wait);
}

/// `2026-03-14T09:26:53Z`.
inline std::string utc_now() {
  return fmt::format("{:%Y-%m-%dT%H:%M:%S}Z", fmt::gmtime(std::time(nullptr)));
}

}  // namespace perfd
