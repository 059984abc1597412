#include "perfd/stats/plain_steps.hpp"

#include <algorithm>
#include <cmath>

#include "perfd/stats/statistics.hpp"

namespace perfd {
namespace {

/// How often chance may fake a step, at any one place.
constexpr double plain_tail = 5e-5;

// A longer series has had more time to wander off and come back, so more is asked of it.
/// In units of its scatter.
double least_plain_step(std::size_t length) {
  return std::clamp(length / 7.0, 3.0, 30.0);
}
/// In results, for a level between two others.
double shortest_visit(std::size_t length) {
  return std::min(length / 9.0, 11.0);
}

double height_of(Piece piece) {
  return median_between(piece, 0, piece.size());
}

/// The standard deviation of the values about their levels. Outliers count, since a series that
/// often jumps will sometimes stay a while by chance. Only one, far from every level, is forgiven.
double scatter_of(std::span<const Piece> pieces) {
  std::vector<double> heights;
  double squares = 0, worst_square = 0, worst = 0;
  std::size_t freedom = 0;
  for (const Piece piece : pieces) {
    const double height = heights.emplace_back(height_of(piece));
    for (const double value : piece) {
      const double square = (value - height) * (value - height);
      squares += square;
      if (square <= worst_square) continue;
      worst_square = square;
      worst = value;
    }
    freedom += piece.size() - 1;
  }
  constexpr double far = 6;
  const double of_others = std::sqrt((squares - worst_square) / (freedom - 1));
  const auto is_far = [&](double height) { return std::abs(worst - height) > far * of_others; };
  return std::ranges::all_of(heights, is_far) ? of_others : std::sqrt(squares / freedom);
}

/// Cuts wherever the few values on one side differ most from the few on the other.
std::vector<Piece> cut_at_likely_steps(std::span<const double> values) {
  std::vector<double> without_spikes(values.size());
  for (std::size_t index = 0; index < values.size(); ++index)
    without_spikes[index] = median_around(values, index, 1);
  const auto mean_from = [&](std::size_t first) {
    return mean(std::span{without_spikes}.subspan(first, shortest_level));
  };
  std::vector<double> contrast(values.size());
  for (std::size_t at = shortest_level; at + shortest_level <= values.size(); ++at)
    contrast[at] = std::abs(mean_from(at) - mean_from(at - shortest_level));

  std::vector<std::size_t> cuts{0};
  for (std::size_t at = shortest_level; at + shortest_level <= values.size(); ++at) {
    if (contrast[at] <= contrast[at - 1] || contrast[at] < contrast[at + 1]) continue;
    if (at - cuts.back() >= shortest_level) {
      cuts.push_back(at);
    } else if (contrast[at] > contrast[cuts.back()]) {
      cuts.back() = at;
    }
  }
  cuts.push_back(values.size());

  std::vector<Piece> pieces;
  for (std::size_t number = 1; number < cuts.size(); ++number)
    pieces.push_back(values.subspan(cuts[number - 1], cuts[number] - cuts[number - 1]));
  return pieces;
}

/// Joins neighbours unless `stands(before, after, step, scatter)`. That adds to the scatter, so the
/// steps that are left are judged again.
template <typename Test>
void keep_steps(std::vector<Piece>& pieces, Test stands) {
  for (std::size_t count = 0; pieces.size() > 1 && pieces.size() != count;) {
    count = pieces.size();
    const double scatter = scatter_of(pieces);
    std::vector<Piece> joined{pieces.front()};
    for (std::size_t number = 1; number < count; ++number) {
      const Piece before = pieces[number - 1], after = pieces[number];
      if (stands(before, after, std::abs(height_of(after) - height_of(before)), scatter)) {
        joined.push_back(after);
      } else {
        joined.back() = {joined.back().data(), joined.back().size() + after.size()};
      }
    }
    pieces = std::move(joined);
  }
}

}  // namespace

std::vector<Piece> cut_at_plain_steps(std::span<const double> values) {
  const auto is_large = [&](Piece, Piece, double step, double scatter) {
    return step > least_plain_step(values.size()) * scatter;
  };
  const auto lasts = [&](Piece piece) {
    return piece.begin() == values.begin() || piece.end() == values.end() ||
           piece.size() >= shortest_visit(values.size());
  };
  std::vector<Piece> pieces = cut_at_likely_steps(values);
  const auto is_plain = [&](Piece before, Piece after, double step, double scatter) {
    const Estimate estimate{step, scatter * std::sqrt(1.0 / before.size() + 1.0 / after.size()),
                            static_cast<double>(values.size() - pieces.size())};
    return is_large(before, after, step, scatter) && lasts(before) && lasts(after) &&
           estimate.bounds(plain_tail).low > 0;
  };
  // The small steps go first, or they would leave the large ones too few results to be sure of.
  keep_steps(pieces, is_large);
  keep_steps(pieces, is_plain);
  return pieces;
}

}  // namespace perfd
