#include "perfd/history/headroom.hpp"

namespace perfd {
namespace {

std::optional<Headroom> headroom_of(const Budget& budget, const Case& subject, const Line& line) {
  if (!line.back() || (budget.is_relative() && (line.size() < 2 || !line.front())))
    return std::nullopt;
  if (!budget.is_relative())
    return {{subject, line.back()->raw, allowance_of(budget, std::nullopt)}};
  return {{subject, line.back()->steady, allowance_of(budget, line.front()->steady)}};
}

}  // namespace

std::optional<Headroom> least_headroom(const Budget& budget, const std::map<Case, Line>& lines) {
  std::optional<Headroom> least;
  for (const auto& [subject, line] : lines) {
    const std::optional<Headroom> one = headroom_of(budget, subject, line);
    if (one && (!least || one->used() >= least->used())) least = one;
  }
  return least;
}

}  // namespace perfd
