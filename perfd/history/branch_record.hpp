// All that is stored of a branch, as far as its standing depends on it.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "perfd/history/points.hpp"
#include "perfd/model/job.hpp"

namespace perfd {

/// Before a branch's first commit, or not on it.
constexpr Position nowhere = -1;

/// Every case has it, so it tells which cases a result has played.
constexpr const char* usual_metric = "frame_ms.median";

struct MeasuredCommit {
  std::string hash;
  Position position = 0;
  std::string anchor;
  SharedConfig config;
};

struct UnmeasuredCommit {
  std::string hash;
  Position position = 0;
  /// Empty unless it has been tried.
  std::string failure;
};

/// An alert whose culprit the branch has.
struct LandedAlert {
  Alert alert;
  Position landed = 0;
  /// The branch's last commit without the fault.
  std::string good;
  Position good_at = nowhere;
  /// Its last commit that the alert speaks for: where it landed or, for creep, how far that got.
  Position covers_to = 0;
  /// The place of the commit that resolved it, if the branch has that.
  Position fixed_at = nowhere;
  /// An alert answers to the first branch that has it, so that a fix elsewhere does not close it.
  bool is_own = true;

  bool has_fix() const { return fixed_at >= landed; }
};

/// A job whose head the branch has.
struct BranchJob : Job {
  Position base_at = nowhere, head_at = 0;
};

struct BranchRecord {
  std::string tip;
  Position tip_at = 0;
  /// The last state that somebody accepted. Nothing before it is questioned.
  Position baseline = nowhere;
  /// Every step up to here has been accounted for, and need not be looked at again.
  Position settled = nowhere;
  /// How many of the newest commits are to be measured.
  std::size_t depth = 0;
  /// Another branch's baseline is where it leaves the main one, which answers for the rest.
  bool is_main = true;
  Position main_known_to = INT64_MAX;

  /// Oldest first: all from a little before `settled`, and a sample of the older ones.
  std::vector<MeasuredCommit> results;
  /// By metric and case, with a place for each result. One from another machine has no points.
  std::map<std::string, std::map<Case, Line>> lines;
  /// Why the newest result's times cannot be believed, if they cannot.
  std::string doubt;
  /// Oldest first: all among those results, and the newest of the older ones.
  std::vector<UnmeasuredCommit> unmeasured;
  std::vector<LandedAlert> alerts;
  /// Oldest first.
  std::vector<BranchJob> jobs;
  /// Of a job's comparison.
  std::function<std::vector<Change>(const Job&)> changes_of;
  Timestamp now = 0;

  /// The index of the first result at or after a place. Past the last if there is none.
  std::size_t first_from(Position place) const {
    return std::ranges::lower_bound(results, place, {}, &MeasuredCommit::position) -
           results.begin();
  }
  /// The index of the last result at or before a place, or else of the first.
  std::size_t last_up_to(Position place) const {
    return std::max<std::size_t>(first_from(place + 1), 1) - 1;
  }
  std::span<const UnmeasuredCommit> unmeasured_between(Position after, Position before) const {
    const auto first = std::ranges::upper_bound(unmeasured, after, {}, &UnmeasuredCommit::position);
    return {first, std::ranges::lower_bound(first, unmeasured.end(), before, {},
                                            &UnmeasuredCommit::position)};
  }
  /// Of those, the middle one of all that have not failed. Null if there is none.
  const UnmeasuredCommit* untried_midway(Position after, Position before) const {
    std::vector<const UnmeasuredCommit*> untried;
    for (const UnmeasuredCommit& commit : unmeasured_between(after, before)) {
      if (commit.failure.empty()) untried.push_back(&commit);
    }
    return untried.empty() ? nullptr : untried[untried.size() / 2];
  }
  bool is_tip_measured() const { return !results.empty() && results.back().position == tip_at; }
};

}  // namespace perfd
