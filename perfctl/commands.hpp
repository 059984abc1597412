// What each command takes. main.cpp fills these in, so that only it pays for compiling CLI11.
#pragma once

#include <cstddef>
#include <string>

#include "perfd/driver/lockstep.hpp"
#include "perfd/model/selection.hpp"
#include "perfd/model/summary.hpp"
#include "perfd/stats/changepoints.hpp"

namespace perfd::cli {

enum class Exit { pass = 0, budget_broken = 1, could_not_run = 2, inconclusive = 3 };

enum class Format { text, json, csv, markdown, junit };

struct ShowOptions {
  Format format = Format::text;
  bool scopes = false;
};

struct OutputOptions {
  std::string file, label;
  bool upload = false;
  ShowOptions show;
};

struct RunOptions {
  /// Empty means the working tree.
  std::string revision;
  Selection selection;
  std::size_t rounds = 5;
  OutputOptions output;
};

struct ImportOptions {
  std::vector<std::string> files;
  /// Each may be empty.
  std::string process, scene, size, project, revision;
  OutputOptions output;
};

struct InitOptions {
  std::string run, build, name;
  std::string size = "640x360";
  Transport transport = Transport::stdio;
  bool force = false;
};

struct DoctorOptions {
  Selection selection;
  Format format = Format::text;
};

struct PublishOptions {
  /// What `--save` wrote.
  std::string folder;
  /// Where these are empty, GitHub Actions' variables say.
  std::string repository, commit;
  std::optional<std::int64_t> pull_request;
  std::string context = "perfd";
  std::string link;
  bool doubt_blocks = false;
};

/// One side of a comparison, as the command line gives it.
struct SideArguments {
  /// A revision or, for diff, a run. Empty means the command's default.
  std::string name;
  /// A folder with a game that is already built.
  std::string directory;
};

struct CompareOptions {
  SideArguments base;
  SideArguments head;
  Selection selection;
  LockstepOptions lockstep;
  Format format = Format::text;
  bool every_metric = false;
  std::string accept;
  Exit on_inconclusive = Exit::inconclusive;
  /// A folder for both runs, every form of the report, and the images.
  std::string save;
  /// For diff: whether to pass over a comparison that the server has.
  bool fresh = false;
  /// For diff: whose comparison to take from the server. Empty means the newest.
  std::string machine_class;
  /// For gate: such as `2/4`.
  std::string shard;
};

struct CalibrateOptions {
  std::string revision;
  Selection selection;
  std::size_t rounds = 12;
  bool whole_rounds = false;
  Format format = Format::text;
};

struct ChangePointOptions {
  std::string file;
  double least_change_percent = 100 * usual_least_change;
  Format format = Format::text;
};

Exit init(const InitOptions& options);
Exit doctor(const DoctorOptions& options);
Exit import_captures(const ImportOptions& options);
Exit publish(const PublishOptions& options);
Exit run(const RunOptions& options);
Exit show(const std::string& argument, const ShowOptions& options);
Exit diff(const CompareOptions& options);
Exit gate(const CompareOptions& options);
/// `folders` are what each shard of a gate has saved.
Exit merge(const std::vector<std::string>& folders, CompareOptions options);
/// The base is the good commit, and the head the bad one.
Exit bisect(const CompareOptions& options);
Exit calibrate(const CalibrateOptions& options);
Exit changepoints(const ChangePointOptions& options);

void print_run(const Run& run, const Summary& summary, const ShowOptions& options);

}  // namespace perfd::cli
