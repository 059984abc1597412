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

/// Puts the profile in the comparison, and its functions in the failure that it is about.
void attach(Profile profile, Comparison& comparison);

}  // namespace perfd
