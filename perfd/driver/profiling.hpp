// Samples are taken in rounds of their own, which are never judged.
#pragma once

#include <functional>
#include <set>

#include "perfd/driver/plan.hpp"
#include "perfd/driver/testbed.hpp"
#include "perfd/explain/profile/question.hpp"
#include "perfd/model/edits.hpp"

namespace perfd {

/// Compares these files of two builds.
using CompareSources = std::function<SourceEdits(const Build& base, const Build& head,
                                                 const std::set<std::string>& files)>;

struct ProfileJob {
  /// Null to profile the head alone.
  const Build* base;
  const Build& head;
  /// Says how the case is played.
  const Plan& plan;
  CompareSources compare_sources;
  Seconds time_limit{10};
};

/// The time for the profile of a verdict that took this long: as long again, within limits.
Seconds time_to_profile(Seconds verdict_time);

/// Throws if no frame could be sampled.
Profile take_profile(const ProfileJob& job, const ProfileQuestion& question,
                     const Testbed& testbed);

/// Profiles the first failure that a profile can explain, if there is one. What goes wrong becomes
/// a note, so that the verdict stands.
std::optional<Profile> profile_failure(std::span<const Change> changes, ProfileJob job,
                                       const Testbed& testbed);

}  // namespace perfd
