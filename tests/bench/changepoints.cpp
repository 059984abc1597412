// How the search for change points scales, on simulated series of three kinds.
#include "perfd/stats/changepoints.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <random>

#include <fmt/core.h>

namespace {

/// Heavy-tailed noise of about 1%, and a step of 10% up or down after every `level_length`.
std::vector<double> simulated(std::size_t length, std::size_t level_length, std::mt19937& random) {
  std::student_t_distribution noise{3.0};
  std::vector<double> values(length);
  double level = 0;
  for (std::size_t index = 0; index < length; ++index) {
    if (index % level_length == 0) level += random() % 2 == 0 ? 0.1 : -0.1;
    values[index] = std::exp(level + 0.01 * noise(random));
  }
  return values;
}

/// The mean over different series, since a CPU learns the branches of a short one that repeats.
double series_ms(std::size_t length, std::size_t level_length) {
  constexpr std::size_t points_in_all = 500'000;
  std::mt19937 random{1};
  std::vector<std::vector<double>> all(points_in_all / length);
  std::ranges::generate(all, [&] { return simulated(length, level_length, random); });
  const auto started = std::chrono::steady_clock::now();
  for (const std::vector<double>& values : all) perfd::find_change_points(values);
  const std::chrono::duration<double, std::milli> taken =
      std::chrono::steady_clock::now() - started;
  return taken.count() / all.size();
}

}  // namespace

int main() {
  bool met = true;
  for (const auto& [name, level_length] :
       {std::pair{"flat", SIZE_MAX}, {"a step every 500", 500}, {"a step every 20", 20}}) {
    fmt::print("{:<18}", name);
    double shorter_ms = 0;
    for (const std::size_t length : {100, 1000, 10'000, 100'000}) {
      const double ms = series_ms(length, level_length);
      fmt::print("  {} points: {:.2f} ms", length, ms);
      if (shorter_ms > 0) fmt::print(" (x{:.1f})", ms / shorter_ms);
      met &= shorter_ms == 0 || ms <= 15 * shorter_ms;
      shorter_ms = ms;
    }
    fmt::print("\n");
  }
  fmt::print("Ten times the points in at most 15 times as long: {}\n", met ? "met" : "MISSED");
  return met ? 0 : 1;
}
