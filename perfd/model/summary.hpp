#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "perfd/model/run.hpp"

namespace perfd {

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

Summary summarize(const Run& run);

/// The CPU, its cores and the renderer. Times compare only between runs that agree in this.
std::string describe_machine(const Run& run);

/// Reasons to distrust a run's numbers.
std::vector<std::string> warnings_of(const Run& run);

}  // namespace perfd
