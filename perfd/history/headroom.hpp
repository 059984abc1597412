// How near a branch is to each budget's limit, told so that it agrees with the branch's standing.
#pragma once

#include <array>
#include <functional>
#include <map>
#include <optional>

#include "perfd/history/standing.hpp"
#include "perfd/verdict/budget_rule.hpp"

namespace perfd {

/// From best to worst.
enum class BudgetState { within, unconfirmed, over };
constexpr auto spellings_of(BudgetState) {
  return std::array{"within", "unconfirmed", "over"};
}

/// How near a case is to a budget's limit.
struct Headroom {
  Case subject;
  double value = 0;
  Allowance allowance;
  BudgetState state = BudgetState::within;
  /// If the figures are from one, and not from the history.
  Id comparison = 0;
  /// Whether the newest result stands in for the base.
  bool counts_from_newest = false;

  /// 1 at the limit, even where that leaves no room.
  double used() const;
  bool is_broken() const { return allowance.is_broken_by(value); }
};

/// What a direct comparison of the base and the newest result says of a check.
struct DirectReading {
  Id comparison = 0;
  double base = 0, head = 0;
};
using DirectReader = std::function<std::optional<DirectReading>(const CheckKey&)>;

/// The worst case: by its state, and then by what it has used. Each line ends with the newest
/// result; one that is longer starts with the base. A check that the standing has cleared is never
/// past its limit here.
std::optional<Headroom> least_headroom(const Budget& budget, const std::map<Case, Line>& lines,
                                       const Standing& standing, const DirectReader& read_directly);

}  // namespace perfd
