#include <set>

#include "perfctl/console.hpp"
#include "perfctl/importers/run_builder.hpp"
#include "perfctl/project.hpp"
#include "perfctl/run_output.hpp"
#include "perfd/formats/config_file.hpp"
#include "perfd/support/text.hpp"

namespace perfd::cli {
namespace {

namespace fs = std::filesystem;

struct ImportOptions {
  std::vector<std::string> files;
  importers::Wanted wanted;
  /// Each may be empty.
  std::string from, to, scene, size, project, revision;
  OutputOptions output;
};

/// `90`, `90s` or `1:30`.
double moment_ms(const char* flag, std::string_view text) {
  const std::size_t colon = text.find(':');
  const auto minutes =
      colon == std::string_view::npos ? 0U : parse_number<unsigned>(text.substr(0, colon));
  const std::string_view rest = text.substr(colon + 1);
  const auto seconds =
      parse_number<double>(rest.substr(0, rest.size() - (rest.ends_with('s') ? 1 : 0)));
  if (!minutes || !seconds || !(*seconds >= 0 && *seconds < 1e9))
    throw Error{"{} needs a time such as 90 or 1:30, and not \"{}\"", flag, abridged(text, 40)};
  return 1000 * (60.0 * *minutes + *seconds);
}

importers::TimeSpan span_of(const ImportOptions& options) {
  importers::TimeSpan span;
  if (!options.from.empty()) span.from_ms = moment_ms("--from", options.from);
  if (!options.to.empty()) span.to_ms = moment_ms("--to", options.to);
  if (span.from_ms >= span.to_ms) throw Error{"--to must be later than --from"};
  return span;
}

/// A folder stands for its CSV and JSON files, less any run file.
std::vector<fs::path> files_of(const ImportOptions& options) {
  std::vector<fs::path> files;
  for (const fs::path path : options.files) {
    if (!is_directory(path)) {
      files.push_back(path);
      continue;
    }
    std::set<fs::path> inside;
    for (const fs::path& file : fs::directory_iterator{path}) {
      const std::string name = file.filename();
      if ((name.ends_with(".csv") || name.ends_with(".json")) && !name.ends_with(".run.json") &&
          !name.starts_with('.'))
        inside.insert(file);
      if (is_directory(file) && !name.starts_with('.'))
        print_note(fmt::format("Passing over {}, a folder within a folder", file.string()));
    }
    if (inside.empty()) throw Error{"{} has no .csv or .json file", path.string()};
    files.insert(files.end(), inside.begin(), inside.end());
  }
  return files;
}

Run import_captures(const ImportOptions& options) {
  const std::vector<fs::path> files = files_of(options);
  importers::RunBuilder builder{{.scene = options.scene,
                                 .size = options.size.empty() ? no_size : Size::parse(options.size),
                                 .span = span_of(options),
                                 .names_files = files.size() > 1}};
  for (const fs::path& file : files) {
    if (std::error_code absent; fs::equivalent(file, options.output.file, absent))
      throw Error{"-o would overwrite the capture {}", file.string()};
    importers::Capture capture = importers::read_capture(file, options.wanted);
    if (capture.is_summary) {
      print_note(fmt::format("Passing over {}, a summary with no frames", file.string()));
    } else {
      builder.add(file, std::move(capture));
    }
  }
  if (builder.empty()) throw Error{"a summary will not do; import the log that lies beside it"};

  Run run = builder.finish();
  const fs::path folder = config_folder();
  run.project = options.project;
  if (run.project.empty())
    run.project = exists(folder / config_file_name) ? load_config(folder).name : "imported";
  run.project = importers::fitting_name(run.project);
  if (!options.revision.empty()) run.commit = Repository::containing(".").resolve(options.revision);
  return run;
}

}  // namespace

Subcommand define_import() {
  static ImportOptions options;
  const Flags own{
      required(
          {"FILE", &options.files, "Frame logs, traces or benchmarks' results, or their folder"}),
      {"--from", &options.from, "Leave out what comes earlier in each capture", "SECONDS"},
      {"--to", &options.to, "Leave out what comes later", "SECONDS"},
      {"--process", &options.wanted.process, "Which of those in the file, by name or id"},
      {"--frame", &options.wanted.frame, "In a trace, the event that is a frame", "NAME"},
      {"--scene", &options.scene, "A name for the frames; by default, the program's"},
      {"--size", &options.size, "The window that they were drawn in", "WxH"},
      {"--project", &options.project, "By default, the name in perf.toml"},
      {"--rev", &options.revision, "The commit that was measured, for the history"}};
  return {"import",
          "Turn other tools' captures into a run",
          own + flags_of(options.output),
          [] { return output_run(options.output, [] { return import_captures(options); }); },
          {"perfctl import first.csv second.csv third.csv -o before.run.json",
           "perfctl import captures --from 10 --to 70 -o after.run.json",
           "perfctl import benchmarks.json --rev HEAD --upload"}};
}

}  // namespace perfd::cli
