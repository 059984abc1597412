// A spec says all that a worker needs, and a result all that it found. The worker never touches
// the database.
#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "perfd/formats/json.hpp"
#include "perfd/model/job.hpp"
#include "perfd/stats/error_rates.hpp"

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
  /// Whose harness serves for commits from before the game had a perf.toml.
  std::string lender;
  std::string suite;
  std::size_t rounds = 1, solo_rounds = 1, max_rounds = usual_max_rounds;
  int time_limit_s = 0;
  /// Whether to look for the function behind a failure.
  bool profiles = true;
  /// For `verify`, its kind is the alert's.
  Inquiry inquiry;
  /// For `verify`: the alert's checks, and the commits whose budgets they broke.
  std::vector<Change> broken;
  Span rules;
  /// For `verify`: the base has the fault too, so the head must be better, and not just no worse.
  bool expects_gain = false;
};

/// Two runs with their comparison and, after an investigation, whom they convict.
struct JobEvidence {
  /// Run files. For `measure`, the base's is empty unless the anchor took part.
  std::string base_run, head_run;
  /// The text of `verdict_json`, and of `verdict_markdown`. A broken commit has neither, nor runs.
  std::string report, markdown;
  /// The culprit, and then any before it that could not be judged.
  std::vector<std::string> suspects;
  /// For its alert. A worker of an earlier release leaves these to the report.
  std::string good, summary;
  std::vector<Change> changes;
};

/// The evidence is the first culprit's, or of the job's own two commits if there is none.
struct JobResult : JobEvidence {
  /// Why the job could not be done, with the end of the log.
  std::string failure;
  bool under_load = false;
  std::vector<JobEvidence> more_culprits;
  /// Absent from a worker of an earlier release.
  std::optional<Answer> answer;

  static JobResult failed(std::string why) { return {{}, std::move(why)}; }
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
