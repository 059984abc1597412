#pragma once

#include <string>

#include "perfd/core/verdict.hpp"

namespace perfd {

/// A comparison, with what only the command that made it knows.
struct Report {
  const Run& base;
  const Run& head;
  Comparison comparison;
  /// A command that would settle an inconclusive verdict.
  std::string settle;
};

}  // namespace perfd
