#pragma once

#include <string>

#include "perfd/support/clock.hpp"

namespace perfd {

/// A whole number as it is, and any other to about three digits: `24`, `0.125`, `4.10`, `1830`.
std::string format_number(double value);
/// With its sign.
std::string format_delta(double value);
/// 0.071 is `+7.1%`, and -0.0002 is `-0.02%`.
std::string format_change(double fraction);
/// `40 s`, `3 min 05 s`.
std::string format_duration(Seconds duration);

}  // namespace perfd
