// The jobs that have measured a commit by another's harness, since it had no perf.toml.
#pragma once

#include <string>
#include <vector>

#include "perfd/store/store.hpp"

namespace perfd {

struct Borrowing {
  Id job = 0;
  /// A digest of the harness. Empty if there was none to borrow.
  std::string harness;
  /// Whether its outcome has been taken out of the history, because the harness has changed.
  bool is_withdrawn = false;
};

void set_borrowing(Connection& db, const Borrowing& borrowing);

/// Of the project's jobs that have run to their end, oldest first: those that are withdrawn though
/// they used `harness`, and those that are not though they used another.
std::vector<Borrowing> borrowings_at_odds_with(const Connection& db, const std::string& project,
                                               const std::string& harness);

}  // namespace perfd
