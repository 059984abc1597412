// An alert is raised on a culprit, and triaged by people. When the history suggests a fix, a
// comparison verifies it, and the alert is resolved. It reopens if the branch loses that fix.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "perfd/model/job.hpp"

namespace perfd {

/// Which of the project's alerts has the same cause as one that a job has just `found`, if any.
/// `on_branch` are those that its branch had already.
Alert* same_cause(const Alert& found, std::span<Alert> known, std::span<const Id> on_branch);

/// For a merge of the main branch into another: whether it brings no more than the main one may
/// have crept by, within its budgets.
bool is_within_creep(const Alert& merge);

/// Adds to an alert what has been found again. It moves to the new branch if that matters more, or
/// its own has gone. Returns whether this has reopened it.
bool absorb(Alert& known, const Alert& found, bool branch_outranks);

/// `newest` is the branch's newest result. Returns false, and changes nothing, if a fix has
/// resolved the alert.
bool triage(Alert& alert, const AlertEvent& decision, const std::string& newest);

/// The last event that changed its state, of those after the first `seen`. Null if none did.
const AlertEvent* unseen_change(const Alert& alert, std::size_t seen);

/// Whether the last event is just the same, and is not among the first `seen`. So it goes when a
/// request is sent again for want of an answer.
bool is_repeat(const Alert& alert, const AlertEvent& event, std::size_t seen);

/// Whether less than half of a regression is `left`, given as a fraction of the good value. A noisy
/// machine may never prove a tight budget, and an alert that outlives its revert cries wolf.
bool has_mostly_gone(const Change& broken, std::optional<double> left);

/// Whether an undecided check is one of an alert's `broken` ones, and is not yet plainly mended.
bool is_question_for_fix(std::span<const Change> broken, const Change& now);

/// `changes` are from the good commit to one that may have fixed what was `broken`.
Answer judge_fix(std::span<const Change> broken, std::span<const Change> changes);

/// `changes` are of one step, which should have saved what the `broken` ones lost.
Answer judge_gain(std::span<const Change> broken, std::span<const Change> changes);

void resolve(Alert& alert, const std::string& fix, Timestamp now);
void reopen(Alert& alert, const std::string& branch, Timestamp now);

}  // namespace perfd
