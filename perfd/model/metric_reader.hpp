// Every metric of one run, with each series read once for all its statistics. The values are those
// that `Samples` gives.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "perfd/model/case_source.hpp"

namespace perfd {

struct Reading {
  const Metric& metric;
  /// A case, or a ladder.
  const Case& subject;
  double pooled = 0;
  /// May be empty, unless it was asked for.
  std::span<const double> per_round;
};

/// Give it each case in ascending order, and then `finish`.
class MetricReader {
 public:
  enum class Detail { pooled, per_round };
  using Visitor = std::function<void(const Reading&)>;

  MetricReader(const Channels& described, Detail detail, Visitor visit)
      : described_{described}, detail_{detail}, visit_{std::move(visit)} {}

  void read(const Case& subject, const CaseRecord& record, const CaseFrames& frames);
  /// Visits the metrics of the ladder whose rungs came last, if any did.
  void finish();

 private:
  struct SeriesStatistics {
    Statistics pooled;
    std::vector<Statistics> per_round;
  };
  struct Rung {
    Case subject;
    SeriesStatistics frame_ms;
  };

  SeriesStatistics statistics_of(const Metric& metric, const CaseFrames& frames,
                                 std::size_t rounds) const;
  void visit_series(Metric metric, const Case& subject, const SeriesStatistics& series) const;
  void read_rounds(const Metric& metric, const Case& subject, std::span<const Round> rounds) const;
  void read_ladder(const Metric& metric) const;

  const Channels& described_;
  Detail detail_;
  Visitor visit_;
  std::vector<Rung> rungs_;
};

}  // namespace perfd
