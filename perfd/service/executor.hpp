// Where a job runs. An order says all that a worker needs, and a result all that it found; the
// worker never touches the database.
#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "perfd/store/jobs.hpp"

namespace perfd {

struct JobOrder {
  JobKind kind = JobKind::measure;
  /// A clone that has the commits, and a folder to build them in.
  std::filesystem::path repository, workspace;
  std::size_t checkouts = 2;
  /// For `measure`, the base is the anchor, if there is one.
  std::string base, head;
  /// Whose perf.toml serves for commits from before the game had one.
  std::string tip;
  std::string suite;
  std::size_t rounds = 1, solo_rounds = 1;
  int time_limit_s = 0;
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

/// The worker died, through no known fault of the commit's.
struct WorkerLost : Error {
  using Error::Error;
};

using LogSink = std::function<void(std::string_view)>;

/// What starts a line of the log that says what the worker has moved on to.
constexpr std::string_view stage_marker = "== ";

class Executor {
 public:
  virtual ~Executor() = default;

  /// Blocks until the job has ended, and nothing of it is left running. Throws WorkerLost, or
  /// Cancelled once `stop` asks.
  virtual JobResult execute(const JobOrder& order, const LogSink& log,
                            const std::stop_token& stop) = 0;
};

}  // namespace perfd
