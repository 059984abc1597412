#include "perfd/service/watch/anchor.hpp"

#include "perfd/store/history.hpp"

namespace perfd {

std::string newest_result(const Connection& db, const Branch& branch) {
  const std::vector<HistoryEntry> results = newest_results(db, branch, 1);
  return results.empty() ? "" : results.front().commit.hash;
}

bool anchor_serves(const Connection& db, const Branch& branch) {
  return position_of(db, branch, branch.anchor) &&
         measured_run(db, branch.anchor, branch.suite, branch.machine);
}

std::string anchor_of(const Connection& db, const Branch& branch) {
  return anchor_serves(db, branch) ? branch.anchor : newest_result(db, branch);
}

void bring_anchor_close(Connection& db, const Branch& branch) {
  set_anchor(db, branch, newest_result(db, branch));
}

}  // namespace perfd
