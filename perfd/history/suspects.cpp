#include "perfd/history/suspects.hpp"

#include <algorithm>

#include "perfd/stats/changepoints.hpp"
#include "perfd/verdict/budget_rule.hpp"

namespace perfd {

bool covers_line(const Budget& budget, const Case& subject) {
  return budget.covers(budget.metric.is_per_ladder() ? Case{subject.scene, subject.size, 0}
                                                     : subject);
}

bool breaks(const Budget& budget, const Point& before, const Point& after) {
  const auto breaks_by = [&](double Point::* value) {
    return allowance_of(budget, before.*value, before.error + after.error == 0)
        .is_broken_by(after.*value);
  };
  return breaks_by(&Point::steady) || (!budget.is_relative() && breaks_by(&Point::raw));
}

std::vector<Suspicion> find_suspicions(const Line& line, const Budget& budget) {
  const auto [values, results] = results_in(line);
  std::vector<Suspicion> suspicions;
  for (std::size_t number = 1; number < results.size(); ++number) {
    const Point &before = *line[results[number - 1]], &after = *line[results[number]];
    if (breaks(budget, before, after) && differ_clearly(before, after)) {
      suspicions.push_back({results[number - 1], results[number]});
    }
  }
  // Noise can move a change point by this many results. The bisection finds the exact commit.
  constexpr std::size_t slack = 2;
  for (const auto& [at, before, after] : find_change_points(values, 0)) {
    if (!allowance_of(budget, before).is_broken_by(after)) continue;
    suspicions.push_back(
        {results[at - std::min(at, slack + 1)], results[std::min(at + slack, results.size() - 1)]});
  }
  return suspicions;
}

}  // namespace perfd
