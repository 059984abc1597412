#include "perfctl/commands.hpp"
#include "perfctl/console.hpp"
#include "perfctl/project.hpp"
#include "perfctl/run_output.hpp"
#include "perfd/driver/measure.hpp"
#include "perfd/formats/config_file.hpp"

namespace perfd::cli {
namespace {

namespace fs = std::filesystem;

Run measure(const RunOptions& options) {
  const Monitor monitor = progress_monitor();
  if (options.revision.empty()) {
    const fs::path folder = config_folder();
    const Build build = build_in_place(folder, load_config(folder), "the working tree");
    const Suite suite = options.selection.apply_to(build.config);
    run_build(build, monitor);
    return measure_alone(build, suite, options.rounds, monitor);
  }
  Project project;
  const Revision revision = project.resolve(options.revision);
  const Config config = project.config_for(revision);
  const Suite suite = options.selection.apply_to(config);
  return measure_alone(project.build(revision, config, options.revision, monitor), suite,
                       options.rounds, monitor);
}

}  // namespace

Exit run(const RunOptions& options) {
  const RunOutput output{options.output};
  output.keep(measure(options));
  return Exit::pass;
}

}  // namespace perfd::cli
