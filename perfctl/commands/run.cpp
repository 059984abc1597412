#include "perfctl/console.hpp"
#include "perfctl/project.hpp"
#include "perfctl/run_output.hpp"
#include "perfd/driver/measure.hpp"
#include "perfd/formats/config_file.hpp"

namespace perfd::cli {
namespace {

struct RunOptions {
  /// Empty means the working tree.
  std::string revision;
  Selection selection;
  std::size_t rounds = usual_rounds_alone;
  OutputOptions output;
};

Run measure(const RunOptions& options) {
  const Testbed testbed = console_testbed();
  if (options.revision.empty()) {
    const std::filesystem::path folder = config_folder();
    const Build build = build_in_place(folder, load_config(folder), "the working tree");
    const Suite suite = options.selection.apply_to(build.config);
    run_build(build, testbed.monitor);
    return measure_alone(build, suite, options.rounds, testbed);
  }
  Project project;
  const Revision revision = project.resolve(options.revision);
  const Harness harness = project.first_harness({revision, working_tree});
  const Suite suite = options.selection.apply_to(harness.config());
  return measure_alone(project.build(revision, harness, options.revision, testbed.monitor), suite,
                       options.rounds, testbed);
}

}  // namespace

Subcommand define_run() {
  static RunOptions options;
  return {
      "run",
      "Measure the working tree or a commit",
      Flags{{"--rev", &options.revision, "A commit, built in a checkout of its own"}} +
          flags_of(options.selection) +
          Flags{rounds_flag("--rounds", options.rounds, "Fresh game processes to play each case")} +
          flags_of(options.output),
      [] { return output_run(options.output, [] { return measure(options); }); },
      {"perfctl run -o today.run.json", "perfctl run --rev main --size 1920x1080 --upload"}};
}

}  // namespace perfd::cli
