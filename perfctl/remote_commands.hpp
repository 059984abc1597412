// The commands that ask a server.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "perfctl/commands.hpp"

namespace perfd::cli {

/// Each command takes the few of these that it has a use for. An empty one is not given.
struct RemoteOptions {
  Format format = Format::text;
  std::string project, branch, machine_class, state;
  std::size_t limit = 20;
  /// Of the run, job, alert or token.
  std::int64_t id = 0;
  std::string revision, base;
  std::string scene, size, entities;
  std::string name, role, note;
  int priority = 30;
  int time_limit_s = 0;
  bool wait = false;
};

Exit list_runs(const RemoteOptions& options);
Exit exclude_run(const RemoteOptions& options, bool excluded);

Exit list_jobs(const RemoteOptions& options);
Exit queue_job(const RemoteOptions& options);
/// Prints its log as it comes, and then its run or its verdict.
Exit wait_for_job(const RemoteOptions& options);
Exit print_job_log(const RemoteOptions& options);
/// `action` is `cancel` or `retry`.
Exit steer_job(const RemoteOptions& options, const std::string& action);

Exit list_alerts(const RemoteOptions& options);
Exit show_alert(const RemoteOptions& options);
Exit triage_alert(const RemoteOptions& options, const std::string& state);

/// With `wait`, it first has the two ends compared directly.
Exit print_ledger(const RemoteOptions& options);

Exit list_tokens(const RemoteOptions& options);
Exit create_token(const RemoteOptions& options);
Exit revoke_token(const RemoteOptions& options);

}  // namespace perfd::cli
