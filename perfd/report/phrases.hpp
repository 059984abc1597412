// The wording that every form of report shares.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "perfd/report/report.hpp"

namespace perfd {

/// What a headline says of a pass that nothing could have failed.
constexpr std::string_view no_budget_applies = "No budget applies";

/// `1a2b3c4d5e with uncommitted changes`.
std::string describe_run(const Run& run);
/// `update/ai +0.360 ms`.
std::string describe_cause(const Cause& cause);
/// Which builds were compared, and how.
std::string describe_sides(const Report& report);

/// Outcome, case, metric, base, head, change, interval, budget and reason. The outcome is the
/// verdict or, for a metric with no budget, `better`, `worse`, `same` or `unclear`.
std::vector<std::string> describe_columns(const Change& change);

/// One change in full, as a sentence that a programmer can act on.
std::string sentence(const Change& change);
/// The one sentence that a report leads with.
std::string headline(const Comparison& comparison);
std::string describe_doubt(const Doubt& doubt);
/// Those that no doubt says more fully.
std::vector<std::string> warnings_beside(std::vector<std::string> warnings,
                                         std::span<const Doubt> doubts);
/// `Budget checks: 1 failed, 0 inconclusive, 23 passed.`
std::string tally(const Comparison& comparison);

/// The change that deserves an explanation: the worst failure, or else the frame time that the
/// headline gives. Null if there is none.
const Change* leading_change(const Comparison& comparison);

/// Whether it is undecided, but looks harmless, and another check has failed anyway.
bool is_moot(const Change& change, const Comparison& comparison);

/// The changes worth a reader's time: every budget that did not plainly pass and is not moot, and
/// one statistic of each other channel that moved.
std::vector<const Change*> notable_changes(const Comparison& comparison);

}  // namespace perfd
