#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "perfd/model/commit.hpp"
#include "perfd/store/store.hpp"

namespace perfd {

/// A branch as one class of machine sees it. The server's own machine is the class with no name.
struct Branch {
  Id id = 0;
  std::string project, name, suite, tip;
  /// The commit that others are measured against, and the machine that last measured one.
  std::string anchor, machine;
  /// Gone from the repository, or no longer followed. Its history stays as it last was.
  bool deleted = false;
  std::string machine_class;
  /// The last commit that somebody has accepted, and the last up to which every step has been
  /// accounted for. Either may be empty.
  std::string baseline, settled;
};

/// The live ones first.
std::vector<Branch> list_branches(const Connection& db);
std::optional<Branch> find_branch(const Connection& db, const std::string& project,
                                  const std::string& name, const std::string& machine_class);

/// Takes the project, name, class and suite from `branch`. `commits` are all of its own, newest
/// first.
Branch set_branch(Connection& db, const Branch& branch, std::span<const Commit> commits);
void mark_deleted(Connection& db, const Branch& branch);
void set_anchor(Connection& db, const Branch& branch, const std::string& anchor);
void set_machine(Connection& db, const Branch& branch, const std::string& machine);
void set_baseline(Connection& db, const Branch& branch, const std::string& commit);
void set_settled(Connection& db, const Branch& branch, const std::string& commit);
/// Has the steps to and from a commit looked at again, on every branch that has it.
void unsettle(Connection& db, const std::string& commit, const std::string& machine_class);

/// Empty if there is none.
std::string commit_at(const Connection& db, const Branch& branch, Position place);
/// The place of its last commit that `other` has too.
std::optional<Position> fork_point(const Connection& db, const Branch& branch, const Branch& other);
std::optional<Position> position_of(const Connection& db, const Branch& branch,
                                    const std::string& commit);
/// Of the oldest of its commits whose hash starts so.
std::optional<Position> position_of_prefix(const Connection& db, const Branch& branch,
                                           const std::string& prefix);
/// Why a commit could not be measured. Empty clears it.
void set_failure(Connection& db, const std::string& commit, const std::string& machine_class,
                 const std::string& why);

}  // namespace perfd
