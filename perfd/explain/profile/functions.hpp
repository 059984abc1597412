// Both builds played the same frames, so their samples subtract. docs/profiling.md has the method.
#pragma once

#include "perfd/explain/profile/question.hpp"
#include "perfd/model/edits.hpp"

namespace perfd {

/// Of at least one frame. Without `paired`, only the head has samples.
Profile analyse(const Sampling& sampling, const ProfileQuestion& question, bool paired,
                const SourceEdits& edits);

/// Whether more rounds could add nothing: the growth is explained, or plainly not in the samples.
bool is_answered(const Sampling& sampling, const ProfileQuestion& question);

/// Gives the profile's functions to the failure that it is about. False if that is not among them.
bool attach(const Profile& profile, std::span<Change> changes);
/// The same, and keeps the profile in the comparison.
void attach(std::optional<Profile> profile, Comparison& comparison);

}  // namespace perfd
