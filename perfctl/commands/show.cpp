#include <nlohmann/json.hpp>

#include "perfctl/commands.hpp"
#include "perfctl/console.hpp"
#include "perfctl/stored_run.hpp"
#include "perfd/formats/summary_file.hpp"
#include "perfd/report/csv.hpp"
#include "perfd/report/run_text.hpp"

namespace perfd::cli {

Exit show(const std::string& argument, const ShowOptions& options) {
  const auto [text, origin] = read_stored_run(argument);
  const auto [run, summary] = summarize_run_file(text, origin);
  print_run(run, summary, options);
  return Exit::pass;
}

void print_run(const Run& run, const Summary& summary, const ShowOptions& options) {
  if (options.format == Format::json) return print_result(to_page(summary_json(run, summary)));
  if (options.format == Format::csv) return print_result(run_csv(summary));
  print_result(run_text(run, summary, options.scopes, painter()));
}

}  // namespace perfd::cli
