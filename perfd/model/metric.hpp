#pragma once

#include <array>
#include <compare>
#include <string>
#include <string_view>

#include "perfd/stats/statistics.hpp"

namespace perfd {

/// One number that describes a case, or a whole ladder.
struct Metric {
  enum class Kind {
    channel,
    scope,
    setup_ms,
    peak_rss_kb,
    marginal_us,
    smooth_60_up_to,
    state_changed,
    pixels_changed_percent
  };

  Kind kind = Kind::channel;
  /// The name of the channel or the scope.
  std::string series;
  Statistic statistic = Statistic::median;

  /// Reads `frame_ms.p95`, `setup_ms` or, given a scope, `scope_ms.mean`.
  static Metric parse(std::string_view name, const std::string& scope = {});
  static Metric of_channel(std::string channel, Statistic statistic) {
    return {Kind::channel, std::move(channel), statistic};
  }

  /// As `parse` takes it, and so without the scope.
  std::string name() const;
  /// For people: `frame_ms.p95`, `update/companions scope_ms.mean`.
  std::string label() const;

  bool is_per_ladder() const { return kind == Kind::marginal_us || kind == Kind::smooth_60_up_to; }
  /// Whether it compares the work of two builds, and so has no value for one alone.
  bool is_sameness() const {
    return kind == Kind::state_changed || kind == Kind::pixels_changed_percent;
  }
  bool is_counter() const { return kind == Kind::channel && !series.ends_with("_ms"); }
  /// Whether it comes from the timing of frames.
  bool is_frame_time() const {
    return kind == Kind::channel ? !is_counter() : kind == Kind::scope || is_per_ladder();
  }
  bool is_in_ms() const { return kind == Kind::setup_ms || (is_frame_time() && !is_per_ladder()); }

  auto operator<=>(const Metric&) const = default;
};

}  // namespace perfd
