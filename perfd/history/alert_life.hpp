// An alert is raised on a culprit, and triaged by people. When the history suggests a fix, a
// comparison verifies it, and the alert is resolved. It reopens if the branch loses that fix.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "perfd/history/points.hpp"
#include "perfd/model/alert.hpp"

namespace perfd {

/// For a culprit that is `found` again, having been merged elsewhere. The alert moves there if that
/// branch matters more, or its own has gone. Returns whether it moved.
bool follow_culprit(Alert& known, const Alert& found, bool branch_outranks);

struct Triage {
  AlertState state = AlertState::acknowledged;
  std::string by;
  /// Without one, the old note stays.
  std::optional<std::string> note;
};
/// Returns false, and changes nothing, if a fix has resolved it.
bool triage(Alert& alert, const Triage& decision);

/// What the history shows of one of an alert's checks.
struct CheckHistory {
  /// The steady value just before the culprit, if known.
  std::optional<double> good;
  /// A place for each result since.
  Line since;
};

/// The indexes of the results since the culprit in which none of its checks looks broken. What the
/// history cannot show, as on a new machine, is left for the comparison to decide.
std::vector<std::size_t> seemingly_fixed(
    const Alert& alert, std::span<const Budget> budgets, std::size_t results,
    const std::function<CheckHistory(const Change&)>& history_of);

enum class Verification { not_tried, under_way, ended };

/// Which of the results that seem `fixed` to compare with the good commit now, if any.
std::optional<std::size_t> next_to_verify(
    std::span<const std::size_t> fixed,
    const std::function<Verification(std::size_t)>& verification_of);

/// Whether an undecided check is one of an alert's `broken` ones, and is not yet plainly mended.
bool is_question_for_fix(std::span<const Change> broken, const Change& now);

/// `changes` are from the good commit to `commit`. Returns whether they resolved it.
bool resolve_if_fixed(Alert& alert, const std::string& commit, std::span<const Change> changes);

void reopen(Alert& alert, const std::string& branch);

}  // namespace perfd
