#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "perfd/model/run.hpp"

namespace perfd {

class CaseSource;
struct Reading;

/// Values by the metric's name.
using Metrics = std::map<std::string, double>;

/// Of imported frames: the rate of the slowest 1%. It is only shown.
inline constexpr const char* one_percent_low = "low_1_percent_fps";

struct CaseSummary {
  Case subject;
  std::size_t rounds = 0;
  /// Of all rounds together.
  std::size_t frames = 0;
  Metrics metrics;
  std::map<std::string, Metrics> scopes;
  std::string state_hash;
};

struct LadderSummary {
  Case subject;
  Metrics metrics;
};

/// A run without its frames.
struct Summary {
  std::vector<CaseSummary> cases;
  std::vector<LadderSummary> ladders;
  std::vector<std::string> warnings;
};

/// For a caller that wants more than the summary, or cannot hold it all.
struct SummaryVisitors {
  /// Is given each metric on the way, with its value in each round.
  std::function<void(const Reading&)> reading;
  /// Is given each case's summary, which the result then lacks.
  std::function<void(const CaseSummary&)> finished_case;
};

Summary summarize(const Run& run);
Summary summarize(const CaseSource& source, const SummaryVisitors& visit = {});

/// The CPU, its cores and the renderer. Times compare only between runs that agree in this.
std::string describe_machine(const Run& run);

/// Reasons to distrust a run's numbers.
std::vector<std::string> warnings_of(const Run& run);
/// The warning that a build has no perf.toml, and was measured with the harness of `lender`.
std::string note_of_borrowing(const std::string& build, const std::string& lender);

}  // namespace perfd
