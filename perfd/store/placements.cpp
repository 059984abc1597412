#include "perfd/store/placements.hpp"

#include "perfd/store/connection.hpp"

namespace perfd {

void read_row(Rows& rows, Placement& placement) {
  rows >> placement.job >> placement.nomad_job >> placement.token_digest;
}

void add_placement(Connection& db, const Placement& placement) {
  db.execute("INSERT INTO placements VALUES (?, ?, ?)", placement.job, placement.nomad_job,
             placement.token_digest);
}

void remove_placement(Connection& db, Id job) {
  db.execute("DELETE FROM placements WHERE job_id = ?", job);
}

std::vector<Placement> list_placements(const Connection& db) {
  return db.all<Placement>("SELECT job_id, nomad_job, token_digest FROM placements");
}

}  // namespace perfd
