#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "perfd/driver/bisect.hpp"
#include "perfd/git/repository.hpp"

namespace perfd::cli {

/// The first comparison that a commit was the head of.
struct BisectStep {
  std::string commit;
  /// `good`, `bad` or `skipped`.
  std::string result;
  std::size_t rounds = 0;
  /// The verdict's sentence, or why there is none.
  std::string summary;
};

/// What `perfctl bisect` has found.
struct BisectReport {
  /// The checks that the bad commit breaks against the good one, worst first.
  std::vector<Change> rises;
  std::vector<Share> shares;
  /// Where no commit breaks a budget on its own: the first that is past one against the good one.
  std::string tipping_point;
  std::vector<BisectStep> steps;
  std::vector<std::string> warnings;

  /// The first commit that breaks a budget, and then any before it that could not be judged. One
  /// that only made the replay go another way yields to any that made the game slower.
  std::vector<std::string> suspects() const;
  std::string json(const Repository& repository) const;
  std::string text(const Repository& repository) const;
};

}  // namespace perfd::cli
