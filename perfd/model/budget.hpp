#pragma once

#include <optional>
#include <string>

#include "perfd/model/metric.hpp"

namespace perfd {

/// One limit on one metric. verdict/budget_rule.hpp says what breaks it.
struct Budget {
  enum class Kind { max_increase, max_decrease, max, min };

  Metric metric;
  Kind kind = Kind::max_increase;
  double limit = 0;
  /// Whether a limit on a change is a fraction of the base, and not an amount.
  bool is_fraction = false;
  /// The limit on a change over any number of commits, if it is not the usual one.
  std::optional<double> max_creep;
  bool creep_is_fraction = false;
  /// A change smaller than this never fails.
  double ignore_below_ms = 0;
  /// How far, out of 255, a pixel's channels may move before it counts as changed.
  int tolerance = 0;
  // Each of these narrows the budget.
  std::optional<std::string> scene;
  std::optional<int> entities;
  std::optional<Size> size;
  /// Its channel or scope may be in a scene that was left out, and so is no typo if absent.
  bool may_be_absent = false;
  /// Where it was written, such as `perf.toml:14`.
  std::string origin;

  bool is_relative() const { return kind == Kind::max_increase || kind == Kind::max_decrease; }
  /// The way in which a value must not go too far: 1 is up, and -1 down.
  double direction() const { return kind == Kind::max_increase || kind == Kind::max ? 1 : -1; }
  /// A budget on a ladder's metric covers every rung of that ladder.
  bool covers(const Case& subject) const;
  /// The budget that holds over any number of commits.
  Budget for_creep() const;
  /// `+3%`, `-0.5`, `max 24`, `min 100`.
  std::string describe_limit() const;
};

constexpr auto spellings_of(Budget::Kind) {
  return std::array{"max_increase", "max_decrease", "max", "min"};
}

}  // namespace perfd
