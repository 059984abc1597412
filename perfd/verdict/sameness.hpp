// Whether both sides did the same work, so that "faster because the sprites vanished" shows.
#pragma once

#include <vector>

#include "perfd/model/comparison.hpp"

namespace perfd {

/// The cases whose state hash or last frame differs.
std::vector<Divergence> find_divergences(const Run& base, const Run& head);

/// Whether the case has the hash or the picture that the metric compares.
bool can_show_sameness(const CaseRecord& record, const Metric& metric);

/// Applies a budget on `state_changed` or `pixels_changed_percent`, which both sides can show.
Change judge_sameness(const Budget& budget, const Case& subject, const Run& base, const Run& head);

}  // namespace perfd
