#include "perfctl/run_output.hpp"

#include <nlohmann/json.hpp>
#include <unistd.h>

#include "perfctl/console.hpp"
#include "perfctl/project.hpp"
#include "perfctl/stored_run.hpp"
#include "perfd/client/api_client.hpp"
#include "perfd/client/dashboard.hpp"
#include "perfd/explain/doubts.hpp"
#include "perfd/formats/file.hpp"
#include "perfd/formats/run_file.hpp"
#include "perfd/formats/summary_file.hpp"
#include "perfd/report/render.hpp"

namespace perfd::cli {
namespace {

void print_run(const Run& run, const Summary& summary, const ShowOptions& options) {
  if (options.format == Format::json) return print_result(to_page(summary_json(run, summary)));
  if (options.format == Format::csv) return print_result(run_csv(summary));
  print_result(run_text(run, summary, options.scopes, painter()));
}

}  // namespace

Flags flags_of(ShowOptions& options) {
  return {format_flag(options.format, Format::csv, "How to print the run"),
          {"--scopes", &options.scopes, "Also print the time in each scope"}};
}

Exit show_run(const std::string& argument, const ShowOptions& options) {
  const auto [text, origin] = read_stored_run(argument);
  const auto [run, summary] = summarize_run_file(text, origin);
  print_run(run, summary, options);
  return Exit::pass;
}

Flags flags_of(OutputOptions& options) {
  return Flags{{"-o,--output", &options.file, "Where to save the run", "FILE"},
               {"--label", &options.label, "A name to keep with the run"},
               {"--upload", &options.upload, "Send the run to the server"}} +
         flags_of(options.show);
}

Exit output_run(const OutputOptions& options, const std::function<Run()>& make_run) {
  const std::optional<ApiClient> server = ApiClient::from_environment();
  if (options.upload && (!server || !server->has_token()))
    throw Error{"--upload needs PERFD_URL and PERFD_TOKEN"};
  std::filesystem::path file = options.file;
  if (file.empty()) file = cache_folder(config_folder()) / "last.run.json";
  if (is_directory(file) || access(absolute(file).parent_path().c_str(), W_OK) != 0) {
    throw Error{"cannot write {}: it must be a file in a writable folder", file.string()};
  }
  if (options.label.size() > max_text_bytes)
    throw Error{"--label is over {} bytes", max_text_bytes};

  Run run = make_run();
  run.label = options.label;
  run.doubts = find_doubts(run);
  const std::string run_file = serialize_run(run);
  write_file(file, run_file);
  print_run(run, summarize(run), options.show);
  print_note("Every frame is in " + file.string());
  if (options.upload) {
    const std::int64_t id = server->upload_run(run_file);
    print_note(
        fmt::format("Uploaded as run {}: {}", id, dashboard_address(server->url(), "runs", id)));
  }
  return Exit::pass;
}

}  // namespace perfd::cli
