#pragma once

#include <array>
#include <map>
#include <string>

namespace perfd {

enum class Better { lower, higher };
constexpr auto spellings_of(Better) {
  return std::array{"lower", "higher"};
}

enum class Measured {
  /// By a clock, as a duration or a rate, so it moves with the machine's speed.
  time,
  /// Whatever the machine's speed. Only the rounds can show whether it repeats.
  count,
  /// A count that is known to be the same in every round.
  exact
};
constexpr auto spellings_of(Measured) {
  return std::array{"time", "count", "exact"};
}

/// What a metric's numbers are.
struct Quantity {
  std::string unit;
  Better better = Better::lower;
  Measured measured = Measured::count;

  /// A time if the unit is one of duration or of rate, and otherwise a count.
  static Quantity in(const std::string& unit);
  /// A time that is not one is a rate.
  bool is_duration() const;
  bool operator==(const Quantity&) const = default;
};

/// By name, the channels that a perf.toml describes.
using Channels = std::map<std::string, Quantity>;

/// One that is not described is in milliseconds if its name ends in `_ms`, as the protocol says.
Quantity describe_channel(const std::string& name, const Channels& described = {});

bool is_named_like_a_rate(const std::string& name);
/// The only name that says which way is better.
bool is_named_like_a_frame_rate(const std::string& name);

}  // namespace perfd
