// A change can send a wrapped game's replay another way, into heavier or lighter frames. That says
// nothing of speed. docs/determinism.md has the rule.
#pragma once

#include <span>

#include "perfd/model/comparison.hpp"
#include "perfd/stats/error_rates.hpp"

namespace perfd {

/// Whether a wrapped game's last frames would differ anyway: the base does not repeat, or the head
/// ends like it in some rounds.
bool ends_otherwise_by_chance(const Run& base, const Run& head, const Case& subject);

/// Where two runs that were measured together part in a case that both have. Null if unknown.
const Parting* parting_of(const Run& base, const Run& head, const Case& subject);

/// Whether a budget's check could come out otherwise, if the builds were found to have parted.
bool may_rest_on_other_work(const Change& change);

/// Goes by the frames before the other work: a failure that they do not show too, or a large gain
/// that they cannot vouch for, becomes inconclusive. Each gets its `other_work` and a note.
void withhold_for_other_work(std::span<Change> changes, const Run& base, const Run& head,
                             const ErrorRates& rates);

/// Gives those their verdicts back, for a search that is to find what caused them.
void count_other_work(std::span<Change> changes);

}  // namespace perfd
