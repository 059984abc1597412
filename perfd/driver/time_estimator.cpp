#include "perfd/driver/time_estimator.hpp"

namespace perfd {

std::optional<Seconds> TimeEstimator::time_left(std::span<const Case> round, std::size_t next,
                                                std::size_t rounds_left) const {
  if (taken_.empty()) return std::nullopt;
  Seconds total{0};
  // A case not yet played is guessed to be like the one before it, its nearest rung.
  Seconds each = taken_.begin()->second;
  for (std::size_t index = 0; index < round.size(); ++index) {
    if (const auto known = taken_.find(round[index]); known != taken_.end()) each = known->second;
    total += each * (rounds_left + (index >= next ? 1 : 0));
  }
  return total;
}

}  // namespace perfd
