// The wording that every form of report shares.
#pragma once

#include <string>
#include <vector>

#include "perfd/report/report.hpp"

namespace perfd {

/// `1a2b3c4d5e with uncommitted changes`.
std::string describe_run(const Run& run);
/// Which builds were compared, and how.
std::string describe_sides(const Report& report);

/// `+7.1%`, or `+3` where the base is 0.
std::string describe_amount(const Change& change);
/// `+6.0% to +8.2%`, `exact`.
std::string describe_interval(const Change& change);
/// `fail`, `pass`, or for a metric with no budget `better`, `worse` or `same`.
std::string describe_outcome(const Change& change);
/// Its note, or else its largest cause.
std::string describe_reason(const Change& change);

/// One change in full, as a sentence that a programmer can act on.
std::string sentence(const Change& change);
/// The one sentence that a report leads with.
std::string headline(const Comparison& comparison);
/// `Budgets: 1 fails, 23 pass.`
std::string tally(const Comparison& comparison);

/// The changes worth a reader's time: every budget that did not plainly pass, and one statistic of
/// each other channel that moved.
std::vector<const Change*> notable_changes(const Comparison& comparison);

}  // namespace perfd
