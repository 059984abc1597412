#pragma once

#include <string>

#include "perfd/history/standing.hpp"

namespace perfd {

/// An SVG, for a README.
std::string badge_of(const Standing& standing, bool has_budgets);

}  // namespace perfd
