#pragma once

#include <optional>
#include <span>
#include <string>

#include "perfd/model/comparison.hpp"

namespace perfd {

/// What a profile is to find out.
struct ProfileQuestion {
  Case subject;
  Metric metric = Metric::frame_ms(Statistic::mean);
  Pace pace = Pace::one_core;
  /// By how much a verdict found the head worse, in the resource's unit. With it, only what has
  /// grown is named, and sampling stops once that is explained.
  std::optional<double> growth;

  /// Nothing if no sample can explain the metric, as with draw calls or memory.
  std::optional<Resource> resource() const;
  /// The part of the frame that the metric is of. Empty for all of it.
  std::string phase() const;
};

/// The first failure that a profile can explain, or null.
const Change* failure_to_profile(std::span<const Change> changes);
ProfileQuestion question_about(const Change& failure);

/// Keeps the samples that bear on the question: those of its phase and, for a tail such as p99, of
/// the frames that hitch. If it leaves frames out, it lists the others in `hitch_frames`.
std::vector<SampledFrame> relevant_samples(std::vector<SampledFrame> frames,
                                           const ProfileQuestion& question, bool paired,
                                           std::vector<std::size_t>& hitch_frames);

}  // namespace perfd
