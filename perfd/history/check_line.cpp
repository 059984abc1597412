#include "perfd/history/check_line.hpp"

#include <algorithm>
#include <cmath>

#include "perfd/stats/statistics.hpp"
#include "perfd/verdict/budget_rule.hpp"

namespace perfd {
namespace {

/// A value counts as inside a limit only if it is so by this many standard errors.
constexpr double errors_to_clear = 2.5;

const std::map<Case, Line>& lines_for(const BranchRecord& record, const std::string& metric) {
  static const std::map<Case, Line> none;
  const auto lines = record.lines.find(metric);
  return lines != record.lines.end() ? lines->second : none;
}

const Line* line_for(const BranchRecord& record, const std::string& metric, const Case& subject) {
  const std::map<Case, Line>& lines = lines_for(record, metric);
  const auto line = lines.find(subject);
  return line != lines.end() ? &line->second : nullptr;
}

bool is_clear_of(const Allowance& allowance, double value, double error) {
  return !allowance.is_broken_by(value + allowance.direction * errors_to_clear * error);
}

}  // namespace

bool covers_line(const Budget& budget, const Case& subject) {
  return budget.covers(budget.metric.is_per_ladder() ? Case{subject.scene, subject.size, 0}
                                                     : subject);
}

Showing show_change(const Budget& budget, const Point& before, const Point& after) {
  const double error = std::hypot(before.error, after.error);
  // A limit holds the raw value, so the base is taken as it would have played on the head's day.
  const double scale = budget.is_relative() || after.steady == 0 ? 1 : after.raw / after.steady;
  const Allowance allowance = allowance_of(budget, scale * before.steady, error == 0);
  if (is_clear_of(allowance, scale * after.steady, scale * error)) return Showing::within;
  if (!allowance.is_broken_by(scale * after.steady)) return Showing::unclear;
  return differ_clearly(before, after) ? Showing::over : Showing::seems_over;
}

CheckLine::CheckLine(const BranchRecord& record, const Budget& budget, const Case& subject)
    : record_{&record},
      budget_{budget},
      subject_{subject},
      line_{line_for(record, budget.metric.label(), subject)},
      frames_{line_for(record, usual_metric, subject)} {
  std::vector<double> errors;
  for (std::size_t result = 0; line_ != nullptr && result < line_->size(); ++result) {
    const std::optional<Point>& point = (*line_)[result];
    if (point && point->steady != 0 && !record.results[result].anchor.empty())
      errors.push_back(point->error / std::abs(point->steady));
  }
  if (!errors.empty()) usual_error_ = median(std::move(errors));
}

std::optional<Point> CheckLine::at(std::size_t result) const {
  std::optional<Point> point = line_ != nullptr ? (*line_)[result] : std::nullopt;
  if (!point) {
    // A scope that a case never enters took no time.
    const bool has_played = frames_ != nullptr && (*frames_)[result];
    return budget_.metric.is_scope() && has_played ? std::optional{Point{}} : std::nullopt;
  }
  // Others are ratios to a first anchor, whatever its own error. A few rounds may agree by luck.
  const bool sets_the_scale = budget_.metric.is_timed() && record_->results[result].anchor.empty();
  point->error =
      sets_the_scale ? 0 : std::max(point->error, usual_error_ * std::abs(point->steady));
  return point;
}

Showing CheckLine::show(std::size_t before, std::size_t after) const {
  const std::optional<Point> base = at(before), head = at(after);
  if (!head) return base ? Showing::over : Showing::within;
  if (!base) return budget_.is_relative() ? Showing::within : show_level(after);
  const Showing showing = show_change(budget_, *base, *head);
  return are_comparable(before, after) ? showing : std::max(showing, Showing::unclear);
}

Showing CheckLine::show_level(std::size_t result) const {
  const std::optional<Point> point = line_ != nullptr ? (*line_)[result] : std::nullopt;
  const Allowance stated = allowance_of(budget_, std::nullopt);
  if (!point || is_clear_of(stated, point->raw, point->error)) return Showing::within;
  if (!stated.is_broken_by(point->raw)) return Showing::unclear;
  return stated.is_broken_by(point->raw - stated.direction * errors_to_clear * point->error)
             ? Showing::over
             : Showing::seems_over;
}

bool CheckLine::are_comparable(std::size_t before, std::size_t after) const {
  if (!budget_.metric.is_timed()) return true;
  // With no anchor between them, two times differ by whatever the machine did.
  const auto is_tied = [](const MeasuredCommit& one, const MeasuredCommit& other) {
    return !one.anchor.empty() || other.anchor == one.hash;
  };
  const MeasuredCommit &base = record_->results[before], &head = record_->results[after];
  return is_tied(base, head) && is_tied(head, base);
}

std::vector<CheckLine> check_lines(const BranchRecord& record, std::span<const Budget> budgets) {
  std::vector<CheckLine> checks;
  for (const Budget& budget : budgets) {
    for (const auto& [subject, line] : lines_for(record, budget.metric.label())) {
      if (covers_line(budget, subject)) checks.emplace_back(record, budget, subject);
    }
  }
  return checks;
}

bool has_points(const BranchRecord& record, std::size_t result) {
  return std::ranges::any_of(lines_for(record, usual_metric),
                             [&](const auto& entry) { return entry.second[result].has_value(); });
}

bool is_blind_to(const Budget& budget, const BranchRecord& record, std::size_t result) {
  const auto is_played = [&](const auto& entry) {
    return entry.second[result] && budget.covers(entry.first);
  };
  const auto is_read = [&](const auto& entry) {
    const std::optional<Point>& point = entry.second[result];
    // A timer that reads 0 in every case has most likely stopped.
    const bool is_dead = point && point->raw == 0 && budget.metric.is_timed();
    return point && !is_dead && covers_line(budget, entry.first);
  };
  return std::ranges::any_of(lines_for(record, usual_metric), is_played) &&
         std::ranges::none_of(lines_for(record, budget.metric.label()), is_read);
}

}  // namespace perfd
