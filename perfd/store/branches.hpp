#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "perfd/model/commit.hpp"
#include "perfd/store/store.hpp"

namespace perfd {

/// A commit's place along a branch's first parents. Higher is newer.
using Position = std::int64_t;

/// A branch as one class of machine sees it. The server's own machine is the class with no name.
struct Branch {
  Id id = 0;
  std::string project, name, suite, tip;
  /// The commit that others are measured against, and the machine that last measured one.
  std::string anchor, machine;
  /// Gone from the repository, or no longer followed. Its history stays as it last was.
  bool deleted = false;
  std::string machine_class;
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

std::optional<Position> position_of(const Connection& db, const Branch& branch,
                                    const std::string& commit);
/// Why a commit could not be measured. Empty clears it.
void set_failure(Connection& db, const std::string& commit, const std::string& machine_class,
                 const std::string& why);

}  // namespace perfd
