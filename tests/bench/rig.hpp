#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "perfd/driver/measure.hpp"

namespace perfd {

/// As burdened_game.cpp describes it.
struct Burden {
  int period = 1;
  double share = 0;
};
using Burdens = std::map<Case, Burden>;

struct LiveGate {
  std::string verdict;
  std::string first_cause;
  Seconds time{};
};

/// What lockstep costs for each frame played, beyond the frame itself.
struct Overhead {
  double frame_ms = 0;
  double harness_ms = 0;

  double share() const { return harness_ms / frame_ms; }
};

/// Real processes: plain Lanternfall as the base, and a burdened one as the head.
class Rig {
 public:
  Rig(const std::filesystem::path& programs, const std::filesystem::path& scratch);

  const Config& config() const { return config_; }
  const std::vector<Case>& cases() const { return cases_; }

  /// Plays the rungs that are burdened, or all if none is.
  RunPair record(const Burdens& burdens, std::size_t rounds, bool whole_rounds = false) const;
  /// Runs `perfctl gate` with its defaults.
  LiveGate gate(const Burdens& burdens) const;
  /// In a case whose frames take about a millisecond.
  Overhead overhead() const;

 private:
  Build build(const char* name, const Burdens& burdens) const;

  std::filesystem::path programs_;
  std::filesystem::path scratch_;
  Config config_;
  std::vector<Case> cases_;
};

}  // namespace perfd
