#include "perfctl/run_output.hpp"

#include <nlohmann/json.hpp>
#include <unistd.h>

#include "perfctl/console.hpp"
#include "perfctl/project.hpp"
#include "perfctl/stored_run.hpp"
#include "perfd/client/dashboard.hpp"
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

RunOutput::RunOutput(const OutputOptions& options) : options_{options}, file_{options.file} {
  if (options.upload) {
    server_ = ApiClient::from_environment();
    if (!server_ || !server_->has_token()) throw Error{"--upload needs PERFD_URL and PERFD_TOKEN"};
  }
  if (file_.empty()) file_ = cache_folder(config_folder()) / "last.run.json";
  if (is_directory(file_) || access(absolute(file_).parent_path().c_str(), W_OK) != 0) {
    throw Error{"cannot write {}: it must be a file in a writable folder", file_.string()};
  }
  if (options.label.size() > max_text_bytes)
    throw Error{"--label is over {} bytes", max_text_bytes};
}

void RunOutput::keep(Run run) const {
  run.label = options_.label;
  const std::string run_file = serialize_run(run);
  write_file(file_, run_file);
  print_run(run, summarize(run), options_.show);
  print_note("Every frame is in " + file_.string());
  if (!server_) return;
  const std::int64_t id = server_->upload_run(run_file);
  print_note(
      fmt::format("Uploaded as run {}: {}", id, dashboard_address(server_->url(), "runs", id)));
}

}  // namespace perfd::cli
