#pragma once

#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "perfd/model/commit.hpp"

namespace perfd {

/// Commits that each descend from the one before.
using Chain = std::vector<std::string>;

/// The commits that a span's head has and its base lacks, merged branches included.
class CommitGraph {
 public:
  using Parents = std::map<std::string, std::vector<std::string>>;
  CommitGraph(Span span, Parents parents);

  const Span& span() const { return span_; }
  bool has(const std::string& commit) const { return parents_.contains(commit); }
  /// Whether one of them is this commit, or its child.
  bool touches(const std::string& commit) const;

  /// From the base to the head, by first parents wherever that can be. Empty if there is no way.
  const Chain& trunk() const { return trunk_; }
  /// The step of the trunk that brings the commit in.
  Span landing_of(const std::string& commit) const;
  /// What a merge brings that none of `known` has, each chain from the commit that it started on.
  /// A branch is cut where it only caught up with those, since that was not its doing.
  std::vector<Chain> branches_of(const std::string& merge,
                                 std::span<const std::string> known) const;

 private:
  std::set<std::string> ancestry_of(std::span<const std::string> commits) const;

  Span span_;
  Parents parents_;
  Chain trunk_;
};

}  // namespace perfd
