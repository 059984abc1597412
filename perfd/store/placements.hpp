#pragma once

#include <string>
#include <vector>

#include "perfd/store/store.hpp"

namespace perfd {

/// A job that Nomad has been given.
struct Placement {
  Id job = 0;
  std::string nomad_job, token_digest;
};

void add_placement(Connection& db, const Placement& placement);
void remove_placement(Connection& db, Id job);
std::vector<Placement> list_placements(const Connection& db);

}  // namespace perfd
