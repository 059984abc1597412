#pragma once

#include <cstddef>
#include <map>
#include <optional>

#include "perfd/history/check_line.hpp"

namespace perfd {

/// One of an alert's checks, along the results since its culprit. Those are given by index.
class BrokenLine {
 public:
  BrokenLine(const BranchRecord& record, const LandedAlert& landed, const Change& broken);

  /// Whether the result looks as good as the good commit. What the history cannot show, as on a new
  /// machine, is left for a comparison to decide.
  bool may_be_fixed_in(std::size_t result) const;
  /// Whether the step to the result saves just what the culprit cost. Under a later regression,
  /// that is all there is to see of a fix.
  bool is_taken_back_in(std::size_t result) const { return taken_back_in_ == result; }
  bool has_improved(std::size_t before, std::size_t after) const;

 private:
  std::optional<double> level_before(const LandedAlert& landed, const Change& broken) const;
  void attribute_gains(const LandedAlert& own);

  const BranchRecord& record_;
  const Change& broken_;
  CheckLine line_;
  std::optional<double> good_;
  std::optional<std::size_t> taken_back_in_;
  /// By result: the cost of an earlier regression that it fixed, which the good commit still had.
  std::map<std::size_t, double> others_fixes_;
};

}  // namespace perfd
