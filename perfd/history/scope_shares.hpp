// Dividing a frame, and a change in it, among scopes.
#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "perfd/history/points.hpp"
#include "perfd/model/comparison.hpp"

namespace perfd {

/// Stands for what the named scopes leave of a change: time outside any, and shares that are too
/// small or too noisy to name.
constexpr std::string_view other_scopes = "(other)";

/// Each scope's time without its children's, on the steady scale of `frames`. Each of `scopes` has
/// a place for each of `frames`, and took no time where it has a gap.
std::map<std::string, std::vector<Point>> self_times_by_result(
    std::span<const Point> frames, const std::map<std::string, Line>& scopes);

/// What `causes` leave of `total_ms`. `other_scopes` explains nothing.
double unexplained_ms(std::span<const Cause> causes, double total_ms);

/// The causes worth naming, largest first, and then `other_scopes` if they need it to add up to
/// `total_ms`.
std::vector<Cause> itemise(std::vector<Cause> causes, double total_ms);

}  // namespace perfd
