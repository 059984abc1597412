#pragma once

#include <compare>
#include <string>
#include <string_view>

#include "perfd/model/metrics/kinds.hpp"

namespace perfd {

/// One number that describes a case, or a whole ladder.
struct Metric {
  const MetricKind* kind = &kinds::channel;
  /// The name of the channel or the scope.
  std::string series;
  Statistic statistic = Statistic::median;
  /// No part of its identity: two perf.toml files may describe one channel differently.
  Quantity quantity = kind == &kinds::channel ? describe_channel(series) : kind->quantity;

  /// Reads `frame_ms.p95`, `setup_ms` or, given a scope, `scope_ms.mean`.
  static Metric parse(std::string_view name, const std::string& scope = {},
                      const Channels& described = {});
  /// Reads what `label` gives.
  static Metric parse_label(const std::string& label, const Channels& described = {});
  static Metric frame_ms(Statistic statistic) { return {&kinds::channel, "frame_ms", statistic}; }

  /// As `parse` takes it, and so without the scope.
  std::string name() const;
  /// For people: `frame_ms.p95`, `update/companions scope_ms.mean`.
  std::string label() const;

  /// Null unless the metric comes from that sort of source.
  template <typename Source>
  const Source* source() const {
    return std::get_if<Source>(&kind->source);
  }
  bool is_channel() const { return kind == &kinds::channel; }
  bool is_scope() const { return kind == &kinds::scope; }
  bool is_of_frames() const { return source<MetricKind::OfFrames>() != nullptr; }
  bool is_per_ladder() const { return source<MetricKind::OfLadder>() != nullptr; }
  bool is_rung() const { return is_per_ladder() && source<MetricKind::OfLadder>()->is_rung; }
  bool is_sameness() const { return source<MetricKind::OfBuilds>() != nullptr; }
  bool needs_fresh_process() const;

  bool is_timed() const { return quantity.measured == Measured::time; }
  bool is_in_ms() const { return quantity.unit == "ms"; }
  bool is_counter() const { return is_channel() && !is_timed(); }
  /// Whether it comes from the timing of frames, which taking turns makes slower.
  bool is_frame_time() const { return is_timed() && !needs_fresh_process(); }

  std::strong_ordering operator<=>(const Metric& other) const;
  bool operator==(const Metric& other) const { return std::is_eq(*this <=> other); }
};

}  // namespace perfd
