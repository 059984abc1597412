#include <exception>

#include "perfctl/adoption_flags.hpp"
#include "perfctl/console.hpp"
#include "perfctl/examples.hpp"
#include "perfctl/remote_flags.hpp"
#include "perfd/stats/error_rates.hpp"

namespace perfd::cli {
namespace {

constexpr const char* footer =
    "Exit status: 0 pass, 1 budget broken, 2 could not do the job, 3 inconclusive.\n"
    "PERFD_URL and PERFD_TOKEN name the server; PERFD_CACHE moves the cached builds.";

CLI::Option* add_rounds(CLI::App& command, const char* flag, std::size_t& rounds, const char* help,
                        std::size_t least = 1) {
  return command.add_option(flag, rounds, help)
      ->check(CLI::Range(least, looks.back()).description(""))
      ->type_name("N")
      ->capture_default_str();
}

void add_whole_rounds(CLI::App& command, bool& whole_rounds) {
  command.add_flag("--whole-rounds", whole_rounds,
                   "Run one build at a time, for a game too large to run twice; noisier");
}

void add_lockstep(CLI::App& command, LockstepOptions& options) {
  add_whole_rounds(command, options.rule.whole_rounds);
  add_rounds(command, "--max-rounds", options.rule.max_rounds, "Give up on a case after this many");
  command
      .add_option_function<double>(
          "--time-limit", [&](double seconds) { options.time_limit = Seconds{seconds}; },
          "Start no round after measuring for this long")
      ->check(CLI::Range(0.0, 1e6).description(""))
      ->type_name("SECONDS")
      ->default_str(fmt::format("{:g}", options.time_limit.count()));
}

void add_report_output(CLI::App& command, CompareOptions& options) {
  command.add_option("--accept", options.accept, "Let a known cost through, with this on record")
      ->type_name("REASON");
  add_choice(command, "--inconclusive", options.on_inconclusive,
             {{"warn", Exit::pass}, {"fail", Exit::budget_broken}},
             "Exit with 0 or 1, not 3, when the verdict is inconclusive");
  add_choice(command, "--format", options.format,
             {{"text", Format::text},
              {"json", Format::json},
              {"csv", Format::csv},
              {"markdown", Format::markdown},
              {"junit", Format::junit}},
             "How to print the verdict");
  command.add_flag("--all", options.every_metric, "Also list the metrics that did not move");
  command.add_option("--save", options.save, "Keep both runs, every report and the images here")
      ->type_name("DIR");
}

/// `base` and `head` are the options that name each side by its revision.
void add_compare(CLI::App& command, CompareOptions& options, CLI::Option* base, CLI::Option* head) {
  command.add_option("--base-dir", options.base.directory, "A base that was built elsewhere")
      ->type_name("DIR")
      ->excludes(base);
  command.add_option("--head-dir", options.head.directory, "A head that was built elsewhere")
      ->type_name("DIR")
      ->excludes(head);
  add_selection(command, options.selection);
  add_lockstep(command, options.lockstep);
  add_report_output(command, options);
}

class CommandLine {
 public:
  CommandLine() {
    app_.set_version_flag("--version", "perfctl " PERFD_VERSION);
    app_.require_subcommand(0, 1);
    define_run();
    define_show();
    define_diff();
    define_gate();
    define_merge();
    define_bisect();
    define_calibrate();
    define_changepoints();
    adoption_.define();
    remote_.define();
    for (const auto& [name, lines] : examples)
      app_.get_subcommand(name)->footer("Examples:\n" + lines);
    app_.footer(footer);
  }

  Exit execute(int argc, char** argv) {
    try {
      app_.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
      return app_.exit(error) == 0 ? Exit::pass : Exit::could_not_run;
    }
    if (chosen_) return chosen_();
    print_note(app_.help());
    return Exit::could_not_run;
  }

 private:
  CLI::App& add_command(const char* name, const char* help, const Action& action) {
    return add_action(app_, chosen_, name, help, action);
  }

  void define_run() {
    CLI::App& command =
        add_command("run", "Measure the working tree or a commit", [this] { return run(run_); });
    command.add_option("--rev", run_.revision, "A commit, built in a checkout of its own");
    add_selection(command, run_.selection);
    add_rounds(command, "--rounds", run_.rounds, "Fresh game processes to play each case");
    add_output(command, run_.output);
  }

  void define_show() {
    CLI::App& command = add_command("show", "Print a run", [this] { return show(shown_, show_); });
    command.add_option("RUN", shown_, "A run file, or a run's id on the server")->required();
    add_show(command, show_);
  }

  void define_diff() {
    CLI::App& command = add_command("diff", "Show all that moved, and apply the budgets",
                                    [this] { return diff(diff_); });
    auto* base =
        command.add_option("BASE", diff_.base.name, "A run file, a run's id, or a revision");
    auto* head =
        command.add_option("HEAD", diff_.head.name, "The same; by default the working tree");
    // Metrics with no budget get no further rounds, and three would show only the largest changes.
    diff_.lockstep.rule.min_rounds = 8;
    add_compare(command, diff_, base, head);
    command.add_flag("--fresh", diff_.fresh, "Measure even if the server has this comparison");
    command
        .add_option("--class", diff_.machine_class,
                    "Take the server's comparison from this class of machine")
        ->excludes("--fresh");
  }

  void define_gate() {
    CLI::App& command = add_command("gate", "For CI: build two revisions and judge the budgets",
                                    [this] { return gate(gate_); });
    auto* base = command.add_option("--base", gate_.base.name,
                                    "By default, the merge base with the default branch");
    auto* head = command.add_option("--head", gate_.head.name, "By default, the working tree");
    add_compare(command, gate_, base->type_name("REV"), head->type_name("REV"));
    command.add_option("--shard", gate_.shard, "Measure only this part of the cases, for `merge`")
        ->type_name("N/M")
        ->needs("--save");
  }

  void define_merge() {
    CLI::App& command = add_command("merge", "Give one verdict on all the shards of a gate",
                                    [this] { return merge(shard_folders_, merge_); });
    command.add_option("DIR", shard_folders_, "What each shard saved")->required();
    add_report_output(command, merge_);
  }

  void define_bisect() {
    CLI::App& command = add_command("bisect", "Find the first commit that breaks a budget",
                                    [this] { return bisect(bisect_); });
    command.add_option("GOOD", bisect_.base.name, "Its suite and budgets judge")->required();
    command.add_option("BAD", bisect_.head.name, "A later commit that breaks one")->required();
    add_selection(command, bisect_.selection);
    add_lockstep(command, bisect_.lockstep);
    add_text_or_json(command, bisect_.format);
  }

  void define_calibrate() {
    CLI::App& command =
        add_command("calibrate", "Say what change this machine can see, and how soon",
                    [this] { return calibrate(calibrate_); });
    command.add_option("--rev", calibrate_.revision, "By default, the working tree");
    add_selection(command, calibrate_.selection);
    add_rounds(command, "--rounds", calibrate_.rounds, "Times to compare the build with itself", 3);
    add_whole_rounds(command, calibrate_.whole_rounds);
    add_text_or_json(command, calibrate_.format);
  }

  void define_changepoints() {
    CLI::App& command = add_command("changepoints", "Find the steps in a history",
                                    [this] { return changepoints(changepoints_); });
    command
        .add_option("FILE", changepoints_.file, "CSV: a column of commits, and one for each series")
        ->required();
    command
        .add_option("--min-change", changepoints_.least_change_percent, "Leave out smaller steps")
        ->check(CLI::Range(0.0, 1000.0).description(""))
        ->type_name("PERCENT")
        ->capture_default_str();
    add_text_or_json(command, changepoints_.format);
  }

  CLI::App app_{"Measures a game, and stops it from getting slower.", "perfctl"};
  Action chosen_;
  AdoptionCommands adoption_{app_, chosen_};
  RemoteCommands remote_{app_, chosen_};
  RunOptions run_;
  std::string shown_;
  ShowOptions show_;
  CompareOptions diff_;
  CompareOptions gate_;
  std::vector<std::string> shard_folders_;
  CompareOptions merge_;
  CompareOptions bisect_;
  CalibrateOptions calibrate_;
  ChangePointOptions changepoints_;
};

}  // namespace
}  // namespace perfd::cli

int main(int argc, char** argv) {
  using perfd::cli::Exit;
  try {
    return static_cast<int>(perfd::cli::CommandLine{}.execute(argc, argv));
  } catch (const std::exception& error) {
    perfd::cli::print_note(std::string{"perfctl: "} + error.what());
    return static_cast<int>(Exit::could_not_run);
  }
}
