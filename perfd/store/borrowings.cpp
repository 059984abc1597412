#include "perfd/store/borrowings.hpp"

#include "perfd/store/connection.hpp"

namespace perfd {

void read_row(Rows& rows, Borrowing& borrowing) {
  rows >> borrowing.job >> borrowing.harness >> borrowing.is_withdrawn;
}

void set_borrowing(Connection& db, const Borrowing& borrowing) {
  db.execute("REPLACE INTO borrowings VALUES (?, ?, ?)", borrowing.job, borrowing.harness,
             borrowing.is_withdrawn);
}

std::vector<Borrowing> borrowings_at_odds_with(const Connection& db, const std::string& project,
                                               const std::string& harness) {
  return db.all<Borrowing>(R"sql(
    SELECT job_id, harness, withdrawn FROM borrowings CROSS JOIN jobs ON id = job_id
    WHERE withdrawn = (harness = ?) AND project = ? AND state IN ('done', 'failed')
    ORDER BY job_id)sql",
                           harness, project);
}

}  // namespace perfd
