#include <fmt/format.h>

#include "perfctl/remote.hpp"
#include "perfd/support/text.hpp"

namespace perfd::cli {

Exit list_runs(const RemoteOptions& options) {
  return print_list("runs", options,
                    {{"run"},
                     {"project", Table::left},
                     {"commit", Table::left},
                     {"measured", Table::left},
                     {"label", Table::left},
                     {"notes", Table::left}},
                    [](const Json& run) -> std::vector<Table::Cell> {
                      std::vector<std::string> notes;
                      for (const char* flag :
                           {"uploaded", "dirty", "under_load", "excluded", "thinned", "orphaned"}) {
                        if (run.value(flag, false)) notes.emplace_back(flag);
                      }
                      return {{plain(run.at("id")), Tone::strong},
                              {project_and_class(run)},
                              {short_hash(plain(run.at("commit")))},
                              {plain(run.at("measured_at"))},
                              {abridged(plain(run.at("label")), 40)},
                              {fmt::to_string(fmt::join(notes, ", ")), Tone::faint}};
                    });
}

Exit exclude_run(const RemoteOptions& options, bool excluded) {
  const Json run =
      require_server().post(fmt::format("runs/{}/exclusion", options.id), {{"excluded", excluded}});
  return print_reply(run, options.format, [&] {
    return fmt::format("Run {} is {} the history.\n", options.id,
                       excluded ? "left out of" : "back in");
  });
}

}  // namespace perfd::cli
