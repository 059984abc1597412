#include "perfd/history/suspects.hpp"

#include <algorithm>

#include "perfd/stats/changepoints.hpp"

namespace perfd {

bool covers_line(const Budget& budget, const Case& subject) {
  return budget.covers(budget.metric.is_per_ladder() ? Case{subject.scene, subject.size, 0}
                                                     : subject);
}

bool breaks(const Budget& budget, double before, double after) {
  if (budget.is_relative()) return after - before > budget.allowed_increase(before);
  if (budget.kind == Budget::Kind::max) return before <= budget.limit && after > budget.limit;
  return before >= budget.limit && after < budget.limit;
}

std::vector<Suspicion> find_suspicions(const Line& line, const Budget& budget) {
  const auto [values, results] = results_in(line);
  std::vector<Suspicion> suspicions;
  for (std::size_t number = 1; number < results.size(); ++number) {
    if (breaks(budget, values[number - 1], values[number]) &&
        differ_clearly(*line[results[number - 1]], *line[results[number]])) {
      suspicions.push_back({results[number - 1], results[number]});
    }
  }
  // Noise can move a change point by this many results. The bisection finds the exact commit.
  constexpr std::size_t slack = 2;
  for (const auto& [at, before, after] : find_change_points(values, 0)) {
    if (!breaks(budget, before, after)) continue;
    suspicions.push_back(
        {results[at - std::min(at, slack + 1)], results[std::min(at + slack, results.size() - 1)]});
  }
  return suspicions;
}

}  // namespace perfd
