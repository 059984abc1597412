#include <fmt/format.h>

#include "perfctl/remote.hpp"
#include "perfd/support/text.hpp"

namespace perfd::cli {
namespace {

std::vector<Table::Cell> run_row(const Json& run) {
  std::vector<std::string> notes;
  for (const char* flag : {"uploaded", "dirty", "under_load", "excluded", "thinned", "orphaned"}) {
    if (run.value(flag, false)) notes.emplace_back(flag);
  }
  return {{project_and_class(run)},
          {short_hash(plain(run.at("commit")))},
          {plain(run.at("measured_at"))},
          {abridged(plain(run.at("label")), 40)},
          {fmt::to_string(fmt::join(notes, ", ")), Tone::faint}};
}

Exit exclude_run(const RemoteOptions& options, bool excluded) {
  const Json run =
      require_server().post(fmt::format("runs/{}/exclusion", options.id), {{"excluded", excluded}});
  return print_reply(run, options.format, [&] {
    std::string text = fmt::format("Run {} is {} the history.\n", options.id,
                                   excluded ? "left out of" : "back in");
    if (const Json job = run.value("job", Json()); !job.is_null())
      text += fmt::format("Job {} is queued to measure its commit again.\n", plain(job));
    for (const Json& later : run.value("replaces", Json::array()))
      text += fmt::format("It replaces run {}, which is now left out.\n", plain(later));
    return text;
  });
}

}  // namespace

Subcommand define_runs() {
  static RemoteOptions options;
  return {
      "runs",
      "List the server's runs, or exclude one",
      options.list_flags(),
      [] {
        return print_list("runs", options, {"project", "commit", "measured", "label", "notes"},
                          run_row);
      },
      {"perfctl runs", "perfctl runs exclude 42"},
      {{"exclude", "Leave a bad run out of the history", options.id_flags(),
        [] { return exclude_run(options, true); }},
       {"include", "Put it back", options.id_flags(), [] { return exclude_run(options, false); }}}};
}

}  // namespace perfd::cli
