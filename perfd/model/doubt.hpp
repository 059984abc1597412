#pragma once

#include <string>

namespace perfd {

/// A reason to think that a measurement does not show what it seems to, and what to do about it.
struct Doubt {
  /// Such as `frame_cap`. docs/doubts.md lists them all.
  std::string kind;
  /// What was seen and, after a semicolon, what to do.
  std::string message;

  bool operator==(const Doubt&) const = default;
};

}  // namespace perfd
