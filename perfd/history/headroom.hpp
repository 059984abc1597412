#pragma once

#include <map>
#include <optional>

#include "perfd/history/points.hpp"
#include "perfd/verdict/budget_rule.hpp"

namespace perfd {

/// How near a case is to a budget's limit.
struct Headroom {
  Case subject;
  double value = 0;
  Allowance allowance;

  double used() const { return allowance.share_used_by(value); }
  bool is_broken() const { return allowance.is_broken_by(value); }
};

/// The case with the least. Each line ends with the newest result; one that is longer starts with
/// the base.
std::optional<Headroom> least_headroom(const Budget& budget, const std::map<Case, Line>& lines);

}  // namespace perfd
