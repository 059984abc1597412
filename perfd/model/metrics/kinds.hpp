// Every kind of metric. To add one, define it in a file beside this one, and name it twice below.
// Budgets, summaries, comparisons and histories then all have it.
#pragma once

#include <optional>
#include <span>
#include <variant>

#include "perfd/model/run.hpp"
#include "perfd/stats/statistics.hpp"

namespace perfd {

struct RungTime {
  int entities = 0;
  double frame_ms = 0;
};

/// The frame time that counts as 60 fps, at the 95th percentile.
constexpr double smooth_frame_ms = 16.7;

struct MetricKind {
  /// A statistic of a named series that has a number for each frame.
  struct OfFrames {
    /// Null if the round has no such series.
    const Series* (*find)(const Round& round, const std::string& name);
  };
  /// One number for each round of a case.
  struct OfRound {
    std::optional<double> (*read)(const Round& round);
    /// Whether it is about the process and not its frames, so that earlier cases would spoil it.
    bool needs_fresh_process = false;
  };
  /// One number for a ladder, from a statistic of each rung's frame time.
  struct OfLadder {
    Statistic statistic;
    double (*read)(std::span<const RungTime> rungs);
    std::size_t least_rungs = 1;
    /// Whether it picks a rung by a limit on the time, so that its values cannot be averaged.
    bool is_rung = false;
  };
  /// How far the work of two builds differs. It has no value for one alone.
  struct OfBuilds {
    bool (*can_read)(const CaseRecord& record);
    double (*read)(const CaseRecord& base, const CaseRecord& head, int tolerance);
  };

  const char* name;
  Quantity quantity;
  std::variant<OfFrames, OfRound, OfLadder, OfBuilds> source;
  /// Finishes "it needs ...", for a budget on runs that lack it.
  const char* needs = "a run that has it";
};

namespace kinds {

extern const MetricKind channel, scope, setup_ms, peak_rss_kb, marginal_us, smooth_60_up_to,
    state_changed, pixels_changed_percent;

/// In the order in which reports list them.
inline constexpr std::array all{
    &channel,     &scope,           &setup_ms,      &peak_rss_kb,
    &marginal_us, &smooth_60_up_to, &state_changed, &pixels_changed_percent};

}  // namespace kinds
}  // namespace perfd
