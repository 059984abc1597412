#pragma once

#include <map>
#include <optional>
#include <span>

#include "perfd/model/case.hpp"
#include "perfd/support/clock.hpp"

namespace perfd {

/// Predicts how long cases will take from how long they took.
class TimeEstimator {
 public:
  void record(const Case& subject, Seconds taken) { taken_[subject] = taken; }
  /// For `round` from its case number `next` on, and `rounds_left` more rounds like it.
  std::optional<Seconds> time_left(std::span<const Case> round, std::size_t next,
                                   std::size_t rounds_left) const;

 private:
  std::map<Case, Seconds> taken_;
};

}  // namespace perfd
