#pragma once

#include <map>
#include <optional>

#include "perfd/history/points.hpp"
#include "perfd/model/config.hpp"

namespace perfd {

/// How near a case is to a budget's limit.
struct Headroom {
  Case subject;
  double value = 0, limit = 0;
  /// What a budget on an increase starts from.
  std::optional<double> base;
  /// Of what the budget allows: 1 is at the limit.
  double used = 0;
};

/// The case with the least. Each line ends with the newest result; one that is longer starts with
/// the base.
std::optional<Headroom> least_headroom(const Budget& budget, const std::map<Case, Line>& lines);

}  // namespace perfd
