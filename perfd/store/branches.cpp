#include "perfd/store/branches.hpp"

#include "perfd/store/connection.hpp"

namespace perfd {
namespace {

const std::string select_branches =
    "SELECT id, project, name, suite, tip, anchor, machine, deleted, class, baseline, settled "
    "FROM branches ";

}  // namespace

void read_row(Rows& rows, Branch& branch) {
  rows >> branch.id >> branch.project >> branch.name >> branch.suite >> branch.tip >>
      branch.anchor >> branch.machine >> branch.deleted >> branch.machine_class >>
      branch.baseline >> branch.settled;
}

std::vector<Branch> list_branches(const Connection& db) {
  return db.all<Branch>(select_branches + "ORDER BY deleted, id");
}

std::optional<Branch> find_branch(const Connection& db, const std::string& project,
                                  const std::string& name, const std::string& machine_class) {
  return db.first<Branch>(select_branches + "WHERE project = ? AND name = ? AND class = ?", project,
                          name, machine_class);
}

Branch set_branch(Connection& db, const Branch& branch, std::span<const Commit> commits) {
  db.execute(R"sql(
    INSERT INTO branches (project, name, suite, tip, class, machine)
    VALUES (?1, ?2, ?3, ?4, ?5,
            coalesce((SELECT machine FROM branches WHERE project = ?1 AND class = ?5 ORDER BY id), ''))
    ON CONFLICT DO UPDATE SET suite = ?3, tip = ?4, deleted = 0)sql",
             branch.project, branch.name, branch.suite, commits.front().hash, branch.machine_class);
  Branch stored = find_branch(db, branch.project, branch.name, branch.machine_class).value();

  // A hash vouches for all that came before it, so only what follows the last match is rewritten.
  const auto at = [&](Position position) -> const Commit& {
    return *(commits.rbegin() + position);
  };
  Position kept = std::ssize(commits);
  while (kept > 0 && position_of(db, stored, at(kept - 1).hash) != kept - 1) --kept;
  db.execute("DELETE FROM branch_commits WHERE branch_id = ? AND position >= ?", stored.id, kept);
  for (Position position = kept; position < std::ssize(commits); ++position) {
    const Commit& commit = at(position);
    db.execute(
        "INSERT OR IGNORE INTO commits (hash, author, committed_at, subject) VALUES (?, ?, ?, ?)",
        commit.hash, commit.author, commit.committed_at, commit.subject);
    db.execute("INSERT INTO branch_commits VALUES (?, ?, ?)", stored.id, position, commit.hash);
  }
  // After a force-push, what was accepted or settled ends where the two histories part.
  const std::string last_kept = kept > 0 ? at(kept - 1).hash : "";
  for (std::string* mark : {&stored.baseline, &stored.settled}) {
    if (!mark->empty() && !position_of(db, stored, *mark)) *mark = last_kept;
  }
  db.execute(R"sql(
    UPDATE alerts SET crept_to = ?
    WHERE project = ? AND branch = ? AND class = ? AND crept_to != ''
      AND NOT EXISTS (SELECT 1 FROM branch_commits WHERE hash = crept_to AND branch_id = ?))sql",
             last_kept.empty() ? stored.tip : last_kept, stored.project, stored.name,
             stored.machine_class, stored.id);
  set_baseline(db, stored, stored.baseline);
  set_settled(db, stored, stored.settled);
  return stored;
}

void mark_deleted(Connection& db, const Branch& branch) {
  db.execute("UPDATE branches SET deleted = 1 WHERE id = ?", branch.id);
}

void set_anchor(Connection& db, const Branch& branch, const std::string& anchor) {
  db.execute("UPDATE branches SET anchor = ? WHERE id = ?", anchor, branch.id);
}

void set_machine(Connection& db, const Branch& branch, const std::string& machine) {
  // One that has no commit of its own shares the others' results.
  db.execute(
      "UPDATE branches SET machine = ? WHERE id = ? OR (project = ? AND class = ? AND machine = "
      "'')",
      machine, branch.id, branch.project, branch.machine_class);
}

void set_baseline(Connection& db, const Branch& branch, const std::string& commit) {
  db.execute("UPDATE branches SET baseline = ? WHERE id = ?", commit, branch.id);
}

void set_settled(Connection& db, const Branch& branch, const std::string& commit) {
  db.execute("UPDATE branches SET settled = ? WHERE id = ?", commit, branch.id);
}

void unsettle(Connection& db, const std::string& commit, const std::string& machine_class) {
  for (const Branch& branch : list_branches(db)) {
    const std::optional<Position> place = position_of(db, branch, commit);
    if (branch.machine_class == machine_class && place &&
        place <= position_of(db, branch, branch.settled))
      set_settled(db, branch, commit_at(db, branch, *place - 1));
  }
}

std::string commit_at(const Connection& db, const Branch& branch, Position place) {
  return db
      .first<std::string>("SELECT hash FROM branch_commits WHERE branch_id = ? AND position = ?",
                          branch.id, place)
      .value_or("");
}

std::optional<Position> fork_point(const Connection& db, const Branch& branch,
                                   const Branch& other) {
  return db.first<Position>(R"sql(
    SELECT position FROM branch_commits AS own
    WHERE branch_id = ?
      AND EXISTS (SELECT 1 FROM branch_commits WHERE hash = own.hash AND branch_id = ?)
    ORDER BY position DESC)sql",
                            branch.id, other.id);
}

std::optional<Position> position_of(const Connection& db, const Branch& branch,
                                    const std::string& commit) {
  return db.first<Position>("SELECT position FROM branch_commits WHERE hash = ? AND branch_id = ?",
                            commit, branch.id);
}

std::optional<Position> position_of_prefix(const Connection& db, const Branch& branch,
                                           const std::string& prefix) {
  return db.first<Position>(R"sql(
    SELECT position FROM branch_commits INDEXED BY branch_commits_by_hash
    WHERE hash >= ?1 AND hash < ?1 || 'g' AND branch_id = ?2 ORDER BY position)sql",
                            prefix, branch.id);
}

void set_failure(Connection& db, const std::string& commit, const std::string& machine_class,
                 const std::string& why) {
  db.execute("DELETE FROM failures WHERE hash = ? AND class = ?", commit, machine_class);
  if (!why.empty()) db.execute("INSERT INTO failures VALUES (?, ?, ?)", commit, machine_class, why);
}

}  // namespace perfd
