#pragma once

#include <cstddef>
#include <map>
#include <span>
#include <vector>

#include "perfd/model/metric.hpp"
#include "perfd/model/run.hpp"
#include "perfd/stats/statistics.hpp"

namespace perfd {

inline constexpr std::array<std::string_view, 3> phases{"update", "draw", "present"};

/// The frame time that `smooth_60_up_to` allows at the 95th percentile.
constexpr double smooth_frame_ms = 16.7;

/// The rounds behind a metric: those of one case, or of each rung of a ladder. It points into a
/// run.
class Samples {
 public:
  /// `cases` ascend, and `run` has them all. Each gives its rounds at `pace`, if it has any.
  Samples(const Run& run, std::span<const Case> cases, Pace pace);

  /// The rounds that every case has.
  std::size_t round_count() const;
  /// Of the first case.
  std::span<const Round> rounds() const { return rungs_.front().rounds; }
  bool has(const Metric& metric) const;

  /// Over all frames of all rounds: what a run shows.
  double pooled(const Metric& metric) const;
  /// One value a round: the sample that verdicts rest on, since each process has its own bias.
  std::vector<double> per_round(const Metric& metric) const;
  /// The centre of `per_round`: the geometric mean, or the mean if a value is not positive.
  double typical(const Metric& metric) const;
  /// Bounds on `typical`, each wrong with probability `tail`.
  Interval bounds(const Metric& metric, double tail) const;

 private:
  struct Rung {
    int entities;
    std::span<const Round> rounds;
  };

  explicit Samples(std::vector<Rung> rungs) : rungs_{std::move(rungs)} {}

  /// The highest rung whose p95, as `p95_of` reads it, is smooth there and below.
  template <typename Read>
  double smooth_up_to(Read p95_of) const;

  std::vector<Rung> rungs_;
};

/// The frames of the metric's channel or scope.
Series frames_of(const Round& round, const Metric& metric);

/// Whether the values show no doubt at all. One round is enough for a counter, not for a time.
bool repeats_exactly(std::span<const double> per_round, const Metric& metric);

/// The rungs among `cases`, by their ladder.
std::map<Case, std::vector<Case>> ladders_of(std::span<const Case> cases);

std::vector<Case> cases_of(const Run& run);
/// The cases that both runs have.
std::vector<Case> common_cases(const Run& base, const Run& head);

}  // namespace perfd
