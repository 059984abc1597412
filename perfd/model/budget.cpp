#include "perfd/model/budget.hpp"

#include <fmt/core.h>

#include "perfd/support/spelling.hpp"

namespace perfd {

bool Budget::covers(const Case& subject) const {
  return (!scene || scene == subject.scene) && (!entities || entities == subject.entities) &&
         (!size || size == subject.size) && (!metric.is_per_ladder() || subject.entities);
}

std::string Budget::describe_limit() const {
  if (!is_relative()) return fmt::format("{} {}", spelling(kind), limit);
  const char sign = direction() > 0 ? '+' : '-';
  return is_fraction ? fmt::format("{}{:g}%", sign, limit * 100) : fmt::format("{}{}", sign, limit);
}

}  // namespace perfd
