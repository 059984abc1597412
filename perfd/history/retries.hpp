// A job that gave no answer is tried again, after ever longer waits.
#pragma once

#include <string>
#include <vector>

#include "perfd/history/branch_record.hpp"

namespace perfd {

/// What has become of a job that the branch needs.
struct Attempts {
  /// The one that is queued or running, or else the last that has ended. Null if there is none.
  const BranchJob* last = nullptr;
  /// Until then it must wait. 0 if it need not.
  Timestamp retry_at = 0;
  /// Whoever cancelled it wanted other jobs to go first, and a commit that failed will most likely
  /// fail again.
  bool goes_last = false;

  bool is_under_way() const { return last != nullptr && !last->has_ended(); }
};

/// In seconds. The first failure is most likely a hiccup, and has no wait.
Timestamp wait_after(int failures);

/// Oldest first.
std::vector<const BranchJob*> failures_to_measure(const BranchRecord& record,
                                                  const std::string& commit);

Attempts attempts_at(const BranchRecord& record, const JobRequest& request);

}  // namespace perfd
