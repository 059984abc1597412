#include "perfd/stats/selection.hpp"

#include <algorithm>
#include <bit>

namespace perfd {
namespace {

/// An insertion sort that never stops early, and so has no branch on a value.
void sort_few(std::span<double> values) {
  for (std::size_t next = 1; next < values.size(); ++next) {
    double carried = values[next];
    for (double& value : values.first(next)) {
      const double lower = std::min(value, carried);
      carried = std::max(carried, value);
      value = lower;
    }
    values[next] = carried;
  }
}

/// Lomuto's, with a swap at every step. Returns how many it has moved to the front.
std::size_t move_to_front(std::span<double> values, auto belongs) {
  std::size_t count = 0;
  for (double& place : values) {
    const double value = place;
    place = values[count];
    values[count] = value;
    count += belongs(value) ? 1 : 0;
  }
  return count;
}

/// `values` begin at rank `first`. Once `patience` is spent, the pivots count as hopeless.
void select_ranks(std::span<double> values, std::size_t first, std::span<const std::size_t> ranks,
                  std::size_t patience) {
  constexpr std::size_t few = 12;
  while (!ranks.empty()) {
    if (values.size() <= few) return sort_few(values);
    if (patience-- == 0) return std::sort(values.begin(), values.end());
    const std::size_t quarter = values.size() / 4;
    const double one = values[quarter], two = values[2 * quarter], three = values[3 * quarter];
    const double pivot = std::max(std::min(one, two), std::min(std::max(one, two), three));

    std::size_t count = move_to_front(values, [=](double value) { return value < pivot; });
    // If the pivot is the lowest, its equals go instead, and are in their places.
    const bool are_equal = count == 0;
    if (are_equal) count = move_to_front(values, [=](double value) { return value <= pivot; });
    const auto later = std::ranges::lower_bound(ranks, first + count);
    if (!are_equal) select_ranks(values.first(count), first, {ranks.begin(), later}, patience);
    values = values.subspan(count);
    first += count;
    ranks = {later, ranks.end()};
  }
}

}  // namespace

void sort_only_at(std::span<double> values, std::span<const std::size_t> ranks) {
  select_ranks(values, 0, ranks, 3 * std::bit_width(values.size()));
}

}  // namespace perfd
