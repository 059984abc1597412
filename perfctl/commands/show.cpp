#include "perfctl/run_output.hpp"

namespace perfd::cli {

Subcommand define_show() {
  static std::string run;
  static ShowOptions options;
  return {
      "show",
      "Print a run",
      Flags{required({"RUN", &run, "A run file, or a run's id on the server"})} + flags_of(options),
      [] { return show_run(run, options); },
      {"perfctl show today.run.json --scopes", "perfctl show 42 --format csv"}};
}

}  // namespace perfd::cli
