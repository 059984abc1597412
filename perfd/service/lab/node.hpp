#pragma once

#include <filesystem>
#include <string>

#include <nlohmann/json.hpp>

#include "perfd/model/id.hpp"

namespace perfd {

/// What a worker in the lab is sent: just enough to ask for its spec.
struct Ticket {
  Id job = 0;
  std::string token;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Ticket, job, token)

struct NodeSettings {
  /// Where this node reaches perfd.
  std::string server;
  /// Removed once read, so that the commit's own code never sees the token.
  std::filesystem::path ticket;
  /// For the clones and the checkouts, which later jobs use again.
  std::filesystem::path data;
  /// Differs from that of any other attempt at the job.
  std::string name;
};

/// What Nomad runs: does one job for the server. Returns once the server has the result, or wants
/// none. Throws if the job should be tried again elsewhere.
void work_for_server(const NodeSettings& settings);

}  // namespace perfd
