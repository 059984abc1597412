// Where a branch stands. Each check of its tip is shown to be within budget, or is covered by an
// alert, or is unknown; and what is unknown is the next job. Nothing here reacts to an event, so
// nothing is lost when a job is.
#pragma once

#include <array>
#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "perfd/history/branch_record.hpp"

namespace perfd {

enum class BranchState { empty, within, unconfirmed, over };
constexpr auto spellings_of(BranchState) {
  return std::array{"empty", "within", "unconfirmed", "over"};
}

/// Something that has not been shown yet.
struct Unknown {
  /// A sentence.
  std::string what;
  /// `base` is empty if it is about one commit.
  Span commits;
  /// The one that is finding out, or else the last that tried.
  Id job = 0;
  /// When the next will be queued, if it is waiting for that.
  Timestamp retry_at = 0;
};

struct Fix {
  Id alert = 0;
  std::string commit;
};

struct Standing {
  BranchState state = BranchState::empty;
  /// Those whose fault the branch has, and nobody has accepted.
  std::vector<Id> alerts;
  std::vector<Unknown> unknowns;
  std::set<CheckKey> checks_over, checks_unknown;
  /// The last place before any step that is unknown.
  Position known_to = INT64_MAX;

  // What is to be done about it.
  /// All that the branch needs now, whether or not they are queued already.
  std::vector<JobRequest> jobs;
  std::vector<Fix> to_resolve;
  std::vector<Id> to_reopen;
  Position settled = nowhere;
  /// When a wait ends, and the same record will call for another job. 0 if never.
  Timestamp next_retry = 0;
};

Standing standing_of(const BranchRecord& record);

}  // namespace perfd
