// What the protocol, perf.toml and the run file have in common. The JSON has passed its schema.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "perfd/formats/json.hpp"
#include "perfd/model/run.hpp"

namespace perfd {

/// As the schemas say.
constexpr std::size_t max_scopes = 1024;

constexpr std::size_t longest_series_name = 200;

constexpr bool is_series_name(std::string_view name) {
  return !name.empty() && name.size() <= longest_series_name;
}

/// By its name alone, as the protocol says.
inline bool holds_times(std::string_view channel) {
  return describe_channel(std::string{channel}).measured == Measured::time;
}

/// For one frame of a series.
constexpr bool is_plausible(double value, bool is_time) {
  // Keeps sums of squares far from overflowing.
  constexpr double largest = 1e15;
  return value <= largest && value >= (is_time ? 0 : -largest);
}

/// Reads `channels` and `scopes`, each of whose arrays must hold `frames` plausible numbers.
Round read_frames(const Json& object, std::size_t frames);

/// Reads `renderer`, `gpu_sync`, `debug` and `scenes`.
GameInfo read_game_info(const Json& object);

/// Reads what perf.toml and a run file say of a channel.
Quantity read_quantity(const std::string& channel, const Json& object);

/// Throws unless both have the same channels.
void require_same_channels(const Round& earlier, const Round& later);

}  // namespace perfd
