#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace perfd {

/// A level that lasts for fewer results than this is a run of outliers.
constexpr std::size_t shortest_level = 5;

/// Consecutive values of a series.
using Piece = std::span<const double>;

/// Cuts a series at each step that is so large, beside everything else in it, that a few results
/// prove it. There is always a piece.
std::vector<Piece> cut_at_plain_steps(std::span<const double> values);

}  // namespace perfd
