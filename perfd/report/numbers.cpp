#include "perfd/report/numbers.hpp"

#include <cmath>

#include <fmt/core.h>

namespace perfd {

std::string format_number(double value) {
  const double magnitude = std::abs(value);
  if (value == 0) return "0";
  if (magnitude < 0.01) return fmt::format("{:.2g}", value);
  const bool is_whole = std::abs(value - std::round(value)) < 1e-9;
  if (magnitude >= 100 || is_whole) return fmt::format("{:.0f}", value);
  return fmt::format("{:.{}f}", value, magnitude < 1 ? 3 : 2);
}

std::string format_delta(double value) {
  return (value > 0 ? "+" : "") + format_number(value);
}

std::string format_change(double fraction) {
  // Nothing but rounding makes a smaller one.
  if (std::abs(fraction) < 1e-6) return "0%";
  if (std::abs(fraction) < 0.0005) return fmt::format("{:+.1g}%", fraction * 100);
  return fmt::format("{:+.{}f}%", fraction * 100, std::abs(fraction) < 1 ? 1 : 0);
}

std::string format_duration(Seconds duration) {
  const auto seconds = static_cast<long>(std::ceil(duration.count()));
  if (seconds < 60) return fmt::format("{} s", seconds);
  return fmt::format("{} min {:02} s", seconds / 60, seconds % 60);
}

}  // namespace perfd
