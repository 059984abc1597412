#include <unistd.h>

#include "perfctl/commands.hpp"
#include "perfctl/console.hpp"
#include "perfctl/project.hpp"
#include "perfd/client/api_client.hpp"
#include "perfd/client/dashboard.hpp"
#include "perfd/formats/config_file.hpp"
#include "perfd/formats/file.hpp"
#include "perfd/formats/run_file.hpp"
#include "perfd/runner/measure.hpp"

namespace perfd::cli {
namespace {

namespace fs = std::filesystem;

/// What a run file may hold.
constexpr std::size_t longest_label = 500;

/// Like `output_path`, this complains now rather than after minutes of measuring.
std::optional<ApiClient> upload_server(const RunOptions& options) {
  if (!options.upload) return std::nullopt;
  std::optional<ApiClient> server = ApiClient::from_environment();
  if (!server || !server->has_token()) throw Error{"--upload needs PERFD_URL and PERFD_TOKEN"};
  return server;
}

fs::path output_path(const RunOptions& options) {
  if (options.output.empty()) return cache_folder(config_folder()) / "last.run.json";
  const fs::path folder = fs::absolute(options.output).parent_path();
  if (fs::is_directory(options.output) || access(folder.c_str(), W_OK) != 0) {
    throw Error{"cannot write {}: it must be a file in a writable folder", options.output};
  }
  return options.output;
}

Run measure(const RunOptions& options) {
  const Monitor monitor = progress_monitor();
  if (options.revision.empty()) {
    const fs::path folder = config_folder();
    const Build build = build_in_place(folder, load_config(folder), "the working tree");
    const Suite suite = options.selection.apply_to(build.config);
    run_build(build, monitor);
    return measure_alone(build, suite, options.rounds, monitor);
  }
  Project project;
  const Revision revision = project.resolve(options.revision);
  const Config config = project.config_for(revision);
  const Suite suite = options.selection.apply_to(config);
  return measure_alone(project.build(revision, config, options.revision, monitor), suite,
                       options.rounds, monitor);
}

}  // namespace

Exit run(const RunOptions& options) {
  const std::optional<ApiClient> server = upload_server(options);
  const fs::path output = output_path(options);
  if (options.label.size() > longest_label) throw Error{"--label is over {} bytes", longest_label};

  Run measured = measure(options);
  measured.label = options.label;
  const std::string run_file = serialize_run(measured);
  write_file(output, run_file);
  print_run(measured, summarize(measured), options.show);
  print_note("Every frame is in " + output.string());
  if (server) {
    const std::int64_t id = server->upload_run(run_file);
    print_note(
        fmt::format("Uploaded as run {}: {}", id, dashboard_address(server->url(), "runs", id)));
  }
  return Exit::pass;
}

}  // namespace perfd::cli
