// A change can send a wrapped game's replay another way, into heavier frames. That says nothing of
// speed. docs/determinism.md has the rule.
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

/// Gives each failure that other work has a part in its `other_work` and a note. Unless the frames
/// before that work fail too, it becomes inconclusive.
void withhold_for_other_work(std::span<Change> changes, const Run& base, const Run& head,
                             const ErrorRates& rates);

/// Makes those failures again, for a search that is to find what caused them.
void count_other_work(std::span<Change> changes);

}  // namespace perfd
