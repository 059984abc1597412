#pragma once

#include <functional>
#include <map>
#include <span>
#include <vector>

#include "perfd/model/metric.hpp"

namespace perfd {

/// The rounds behind a metric: those of one case, or of each rung of a ladder. It points into a
/// run.
class Samples {
 public:
  /// `cases` ascend, and `run` has them all. Each gives its rounds at `pace`, if it has any.
  Samples(const Run& run, std::span<const Case> cases, Pace pace);
  Samples(const Run& run, const Case& subject, Pace pace)
      : Samples{run, std::span{&subject, 1}, pace} {}

  /// Of the first case.
  std::span<const Round> rounds() const { return rungs_.front().rounds; }
  /// At which they were played.
  Pace pace() const { return rungs_.front().pace; }
  /// With only that one of each case's rounds.
  Samples only_round(std::size_t index) const;
  bool has(const Metric& metric) const;
  /// How many rounds give a counter one value, at this pace or any other. 0 if any disagrees.
  std::size_t repeats(const Metric& metric) const;

  /// Over all frames of all rounds: what a run shows.
  double pooled(const Metric& metric) const;
  /// One value a round: the sample that verdicts rest on, since each process has its own bias.
  std::vector<double> per_round(const Metric& metric) const;
  /// The centre of `per_round`: the geometric mean, or the mean if a value is not positive.
  double typical(const Metric& metric) const;
  /// Bounds on `typical`, each wrong with probability `tail`. Values that vary are also allowed to
  /// be off by the fraction `drift`.
  Interval bounds(const Metric& metric, double tail, double drift = 0) const;

 private:
  struct Rung {
    int entities;
    const CaseRecord* record;
    Pace pace;
    std::span<const Round> rounds = record->at(pace);
  };
  using RungReader = std::function<double(const Samples& rung, const Metric& frame_ms)>;

  explicit Samples(std::vector<Rung> rungs) : rungs_{std::move(rungs)} {}
  double read_ladder(const Metric& metric, const RungReader& time_of) const;

  std::vector<Rung> rungs_;
};

/// The frames of the metric's channel or scope. A scope that the round lacks took no time.
Series frames_of(const Round& round, const Metric& metric);
/// One round after another.
Series all_frames_of(std::span<const Round> rounds, const Metric& metric);

/// `subject` is the one case in `cases`, or the ladder of which they are the rungs.
using MetricVisitor =
    std::function<void(const Metric& metric, const Case& subject, std::span<const Case> cases)>;
/// Visits all that the run has of these cases at that pace.
void for_each_metric(const Run& run, std::span<const Case> cases, Pace pace,
                     const MetricVisitor& visit);

/// The rungs among `cases`, by their ladder.
std::map<Case, std::vector<Case>> ladders_of(std::span<const Case> cases);

/// 0 if the run lacks the case.
std::size_t rounds_of(const Run& run, const Case& subject, Pace pace);

std::vector<Case> cases_of(const Run& run);
/// The cases that both runs have.
std::vector<Case> common_cases(const Run& base, const Run& head);

}  // namespace perfd
