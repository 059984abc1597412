#pragma once

#include <algorithm>
#include <string>
#include <vector>

namespace perfd {

/// A reason to think that a measurement does not show what it seems to, and what to do about it.
struct Doubt {
  /// Such as `frame_cap`. docs/doubts.md lists them all.
  std::string kind;
  /// What was seen and, after a semicolon, what to do.
  std::string message;

  bool operator==(const Doubt&) const = default;
};

/// One of each kind is enough, so the first stays.
inline void add_doubt(std::vector<Doubt>& doubts, const Doubt& doubt) {
  if (std::ranges::count(doubts, doubt.kind, &Doubt::kind) == 0) doubts.push_back(doubt);
}

}  // namespace perfd
