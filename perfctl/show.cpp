#include <nlohmann/json.hpp>

#include "perfctl/commands.hpp"
#include "perfctl/console.hpp"
#include "perfctl/stored_run.hpp"
#include "perfd/report/csv.hpp"
#include "perfd/report/json_report.hpp"
#include "perfd/report/run_text.hpp"

namespace perfd::cli {

Exit show(const std::string& argument, const ShowOptions& options) {
  print_run(load_stored_run(argument), options);
  return Exit::pass;
}

void print_run(const Run& run, const ShowOptions& options) {
  if (options.format == Format::json) return print_result(to_text(summary_json(run), 2) + '\n');
  if (options.format == Format::csv) return print_result(run_csv(run));
  print_result(run_text(run, options.scopes, painter()));
}

}  // namespace perfd::cli
