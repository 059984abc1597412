#include "perfd/history/headroom.hpp"

namespace perfd {
namespace {

/// Of nothing, anything at all is simply too much.
double share_of(double spent, double allowed) {
  constexpr double well_over = 100;
  if (allowed > 0) return spent / allowed;
  return spent > allowed ? well_over : 0;
}

std::optional<Headroom> headroom_of(const Budget& budget, const Case& subject, const Line& line) {
  if (!line.back()) return std::nullopt;
  if (!budget.is_relative()) {
    const double value = line.back()->raw;
    const bool is_max = budget.kind == Budget::Kind::max;
    return Headroom{subject, value, budget.limit, std::nullopt,
                    is_max ? share_of(value, budget.limit) : share_of(budget.limit, value)};
  }
  if (line.size() < 2 || !line.front()) return std::nullopt;
  const double base = line.front()->steady;
  const double value = line.back()->steady;
  const double allowed = budget.allowed_increase(base);
  return Headroom{subject, value, base + allowed, base, share_of(value - base, allowed)};
}

}  // namespace

std::optional<Headroom> least_headroom(const Budget& budget, const std::map<Case, Line>& lines) {
  std::optional<Headroom> least;
  for (const auto& [subject, line] : lines) {
    const std::optional<Headroom> one = headroom_of(budget, subject, line);
    if (one && (!least || one->used >= least->used)) least = one;
  }
  return least;
}

}  // namespace perfd
