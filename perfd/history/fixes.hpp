// Whether a branch has lost an alert's fault, and by which commit.
#pragma once

#include <optional>
#include <string>

#include "perfd/history/branch_record.hpp"

namespace perfd {

/// At most one of these is set. With none, the fault is still there.
struct FixSearch {
  std::string fixed_by;
  /// A result that looks fixed, and what to compare it with: the good commit or, if a later
  /// regression keeps it slower than that, the result before it.
  std::optional<Span> to_verify;
  /// A commit just before such a result, which may be the fix itself.
  const UnmeasuredCommit* to_measure = nullptr;

  bool is_hopeful() const { return to_verify || to_measure != nullptr; }
};

/// `known_to` is the last place before any step that is still to be judged.
FixSearch look_for_fix(const BranchRecord& record, const LandedAlert& landed, Position known_to);

}  // namespace perfd
