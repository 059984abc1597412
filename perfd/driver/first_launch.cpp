#include "perfd/driver/first_launch.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "perfd/stats/paired_median.hpp"
#include "perfd/stats/statistics.hpp"

namespace perfd {
namespace {

constexpr std::size_t fewest_later_rounds = 2;

const Series& times_of(const Round& round) {
  return round.channels.at("frame_ms");
}

/// What a round spent in frames that took many times as long as they usually do.
double stalled_ms(const Series& frames, const Series& usual) {
  double total_ms = 0;
  for (std::size_t index = 0; index < frames.size(); ++index) {
    if (frames[index] > 3 * usual[index] + 5) total_ms += frames[index] - usual[index];
  }
  return total_ms;
}

std::optional<std::string> stall_in_some_frames(const CaseRecord& record, Pace pace) {
  std::vector<Series> later;
  for (const Pace each : all_paces) {
    for (std::size_t round = 1; round < record.at(each).size(); ++round)
      later.push_back(times_of(record.at(each)[round]));
  }
  if (later.size() < fewest_later_rounds) return std::nullopt;

  const Round& first = record.at(pace).front();
  const Series usual = percentile_by_frame(later, 0.5);
  const double first_ms = stalled_ms(times_of(first), usual);
  // A busy machine stalls frames too.
  const double own_ms = first_ms - first.cpu_wait_ms.value_or(0);
  constexpr double least_stall_ms = 25;
  if (own_ms < least_stall_ms) return std::nullopt;
  const Series quickest = percentile_by_frame(later, 0);
  const auto recurs = [&](const Series& frames) {
    return stalled_ms(frames, quickest) > first_ms / 4;
  };
  if (std::ranges::any_of(later, recurs)) return std::nullopt;
  return fmt::format("stalled for {:.0f} ms", first_ms);
}

/// Only the other build can show that it was not the machine that was slow.
std::optional<std::string> slowness_throughout(std::span<const Round> own,
                                               std::span<const Round> other) {
  std::vector<double> ratios;
  for (std::size_t round = 0; round < std::min(own.size(), other.size()); ++round)
    ratios.push_back(median(times_of(own[round])) / median(times_of(other[round])));
  if (ratios.size() <= fewest_later_rounds) return std::nullopt;
  const std::span later = std::span{ratios}.subspan(1);
  const double excess = ratios.front() - mean(later);
  const double excess_ms = excess * mean(times_of(other.front())) * times_of(other.front()).size();
  const bool stands_out = excess > mean(later) / 3 && excess > 20 * standard_deviation(later) &&
                          excess_ms > 10 * own.front().cpu_wait_ms.value_or(0);
  if (!stands_out) return std::nullopt;
  return fmt::format("was {:.0f}% slower", 100 * excess / mean(later));
}

}  // namespace

std::optional<std::string> find_first_launch_stall(const CaseRecord& record, Pace pace,
                                                   const CaseRecord* other) {
  if (record.at(pace).empty()) return std::nullopt;
  if (auto stall = stall_in_some_frames(record, pace)) return stall;
  if (other == nullptr || pace == Pace::alone) return std::nullopt;
  return slowness_throughout(record.at(pace), other->at(pace));
}

}  // namespace perfd
