#include "perfd/model/budget.hpp"

#include <fmt/core.h>

#include "perfd/support/spelling.hpp"

namespace perfd {

bool Budget::covers(const Case& subject) const {
  return (!scene || scene == subject.scene) && (!entities || entities == subject.entities) &&
         (!size || size == subject.size) && (!metric.is_per_ladder() || subject.entities);
}

Budget Budget::for_creep() const {
  if (!is_relative()) return *this;
  constexpr double usual_multiple = 3;
  Budget creep = *this;
  creep.limit = max_creep.value_or(usual_multiple * limit);
  creep.is_fraction = max_creep ? creep_is_fraction : is_fraction;
  if (!max_creep) creep.ignore_below_ms *= usual_multiple;
  return creep;
}

std::string Budget::describe_limit() const {
  if (!is_relative()) return fmt::format("{} {}", spelling(kind), limit);
  const char sign = direction() > 0 ? '+' : '-';
  return is_fraction ? fmt::format("{}{:g}%", sign, limit * 100)
                     : fmt::format("{}{:.12g}", sign, limit);
}

}  // namespace perfd
