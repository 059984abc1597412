#include <exception>

#include "perfctl/console.hpp"
#include "perfctl/subcommand.hpp"

namespace perfd::cli {

// To add a command, define it in a file of commands/, and name it here and below.
Subcommand define_run(), define_show(), define_diff(), define_gate(), define_merge(),
    define_profile(), define_bisect(), define_calibrate(), define_changepoints(), define_init(),
    define_record(), define_doctor(), define_import(), define_publish(), define_completion(),
    define_complete(), define_runs(), define_queue(), define_jobs(), define_branches(),
    define_alerts(), define_ledger(), define_tokens();

Subcommand define_perfctl() {
  Subcommand perfctl{"perfctl", "Measures a game, and stops it from getting slower."};
  const auto add = [&](const char* group, std::initializer_list<Subcommand (*)()> commands) {
    for (const auto define : commands) perfctl.subcommands.emplace_back(define()).group = group;
  };
  add("Subcommands", {define_run, define_show, define_diff, define_gate, define_merge,
                      define_profile, define_bisect, define_calibrate, define_changepoints});
  add("Adopting perfd", {define_init, define_record, define_doctor, define_import, define_publish,
                         define_completion, define_complete});
  add("With a server", {define_runs, define_queue, define_jobs, define_branches, define_alerts,
                        define_ledger, define_tokens});
  return perfctl;
}

}  // namespace perfd::cli

int main(int argc, char** argv) {
  using namespace perfd::cli;
  try {
    return static_cast<int>(execute(define_perfctl(), argc, argv));
  } catch (const std::exception& error) {
    print_note(std::string{"perfctl: "} + error.what());
    return static_cast<int>(Exit::could_not_run);
  }
}
