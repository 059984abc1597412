// A spec says all that a worker needs, and a result all that it found. The worker never touches
// the database.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "perfd/formats/json.hpp"
#include "perfd/model/comparison.hpp"
#include "perfd/stats/error_rates.hpp"
#include "perfd/store/jobs.hpp"

namespace perfd {

struct JobSpec {
  JobKind kind = JobKind::measure;
  /// The project's, for its clone and its checkouts. In the lab, within the node's data folder.
  std::filesystem::path folder;
  /// In the lab: the address that the node fetches from, and the class that it stands for.
  std::string origin, machine_class;
  std::size_t checkouts = 2;
  /// For `measure`, the base is the anchor, if there is one.
  std::string base, head;
  /// Whose perf.toml serves for commits from before the game had one.
  std::string tip;
  std::string suite;
  std::size_t rounds = 1, solo_rounds = 1, max_rounds = usual_max_rounds;
  int time_limit_s = 0;
  /// For `verify`: the alert's checks.
  std::vector<Change> broken;
};

struct JobResult {
  /// Why the job could not be done, with the end of the log. Running it again would not help.
  std::string failure;
  /// Run files. For `measure`, the base's is empty unless the anchor took part.
  std::string base_run, head_run;
  bool under_load = false;
  /// Of a comparison of those runs: the text of `verdict_json`, and of `verdict_markdown`.
  std::string report, markdown;
  /// After a bisection: the culprit, and then any before it that could not be judged. The
  /// report is then of its own step, which may break no budget if the gap only crept over one.
  std::vector<std::string> suspects;
};

/// Within a project's folder.
constexpr const char* clone_folder = "repository.git";

/// What starts a line of the log that says what the worker has moved on to.
constexpr std::string_view stage_marker = "== ";

// A node may run another release than the server: add fields, and read new ones as optional.
void to_json(Json& json, const JobSpec& spec);
void from_json(const Json& json, JobSpec& spec);
void to_json(Json& json, const JobResult& result);
void from_json(const Json& json, JobResult& result);

}  // namespace perfd
