#include "perfd/store/gaps.hpp"

#include "perfd/store/connection.hpp"

namespace perfd {

std::optional<Position> oldest_measured(const Connection& db, const Branch& branch) {
  // From the runs, since most of a long branch may be older than its first.
  return db.first<Position>(R"sql(
    SELECT position FROM runs CROSS JOIN branch_commits ON hash = commit_hash
    WHERE branch_id = ? AND suite = ? AND class = ? AND source = 'measured' AND NOT excluded
    ORDER BY position LIMIT 1)sql",
                            branch.id, branch.suite, branch.machine_class);
}

std::optional<Position> newest_gap(const Connection& db, const Branch& branch, Position after,
                                   Position before) {
  return db.first<Position>(R"sql(
    SELECT position FROM branch_commits
    WHERE branch_id = ?1 AND position > ?2 AND position < ?3
      AND NOT EXISTS (
        SELECT 1 FROM runs INDEXED BY runs_by_commit
        WHERE commit_hash = hash AND suite = ?4 AND class = ?5 AND source = 'measured'
          AND NOT excluded)
      AND NOT EXISTS (SELECT 1 FROM failures WHERE hash = branch_commits.hash AND class = ?5)
    ORDER BY position DESC)sql",
                            branch.id, after, before, branch.suite, branch.machine_class);
}

}  // namespace perfd
