// What a history shows of a budget. It can clear a step, or suspect it. Only a direct comparison
// can raise an alert.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "perfd/history/branch_record.hpp"

namespace perfd {

/// From best to worst.
enum class Showing {
  within,
  /// The noise leaves it open, or the history has no value for it.
  unclear,
  /// It looks broken, but by no more than noise could explain.
  seems_over,
  over
};

/// Like `Budget::covers`, for the subject of a line, which for a ladder has no rung.
bool covers_line(const Budget& budget, const Case& subject);

/// What the gate would make of the change between two points.
Showing show_change(const Budget& budget, const Point& before, const Point& after);

/// One budget on one case or ladder, along a record's results. Those are given by index.
class CheckLine {
 public:
  CheckLine(const BranchRecord& record, const Budget& budget, const Case& subject);

  const Budget& budget() const { return budget_; }
  CheckKey key() const { return {subject_, budget_.metric}; }
  /// With the error that a change to or from it has.
  std::optional<Point> at(std::size_t result) const;
  Showing show(std::size_t before, std::size_t after) const;
  /// For a `max` or `min`: whether the result keeps to it, whatever came before.
  Showing show_level(std::size_t result) const;

 private:
  bool are_comparable(std::size_t before, std::size_t after) const;

  const BranchRecord* record_;
  Budget budget_;
  Case subject_;
  /// Either is null if no result has it.
  const Line *line_, *frames_;
  double usual_error_ = 0;
};

std::vector<CheckLine> check_lines(const BranchRecord& record, std::span<const Budget> budgets);

/// Whether it was measured on the branch's present machine.
bool has_points(const BranchRecord& record, std::size_t result);
/// Whether the result has played a case that the budget covers, and has no value for it in any.
bool is_blind_to(const Budget& budget, const BranchRecord& record, std::size_t result);

}  // namespace perfd
