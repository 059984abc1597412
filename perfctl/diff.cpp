#include <algorithm>

#include "perfctl/commands.hpp"
#include "perfctl/console.hpp"
#include "perfctl/stored_run.hpp"
#include "perfctl/verdict.hpp"
#include "perfd/core/compare.hpp"
#include "perfd/core/evidence.hpp"
#include "perfd/core/text.hpp"
#include "perfd/formats/config_file.hpp"
#include "perfd/runner/measure.hpp"

namespace perfd::cli {
namespace {

/// Measures a revision on its own, in the cases of the stored run that it is to be compared with.
Run measure_like(const Run& stored, const std::string& argument, const std::string& role) {
  Project project;
  const Revision revision = project.resolve(argument);
  const Config config = project.config_for(revision);
  const std::string suite_name = stored.suite.empty() ? Selection{}.suite : stored.suite;
  const Suite suite = Selection::covering(suite_name, cases_of(stored)).apply_to(config);
  const Monitor monitor = progress_monitor();
  return measure_alone(project.build(revision, config, role, monitor), suite, RunOptions{}.rounds,
                       monitor);
}

std::optional<Config> config_here() {
  const std::filesystem::path folder = config_folder();
  if (!exists(folder / config_file_name)) return std::nullopt;
  return load_config(folder);
}

/// Stored runs cannot be measured again, but the command line can still narrow them.
void keep_selected(Run& run, const Selection& selection) {
  const auto allows = [](const auto& wanted, const auto& value) {
    return wanted.empty() || std::ranges::find(wanted, value) != wanted.end();
  };
  std::erase_if(run.cases, [&](const auto& entry) {
    const Case& subject = entry.first;
    return !allows(selection.scenes, subject.scene) ||
           !allows(selection.sizes, to_string(subject.size)) ||
           (subject.entities && !allows(selection.entities, *subject.entities));
  });
  if (run.cases.empty()) throw Error{"--scene, --entities and --size leave no case of the run"};
}

std::string command_to_settle(const Run& base, const Run& head) {
  const auto name = [](const Run& run, const char* otherwise) {
    return run.commit.empty() || run.dirty ? otherwise : ' ' + short_hash(run.commit);
  };
  return "perfctl diff" + name(base, " BASE_REVISION") + name(head, "");
}

}  // namespace

Exit diff(const CompareOptions& options) {
  std::optional<Run> base = find_stored_run(options.base);
  std::optional<Run> head = find_stored_run(options.head);
  if (!base && !head) {
    Project project;
    return compare_revisions(project, project.resolve(options.base), project.resolve(options.head),
                             options);
  }

  const std::optional<Config> config = config_here();
  if (base) keep_selected(*base, options.selection);
  if (head) keep_selected(*head, options.selection);
  if (!base) base = measure_like(*head, options.base, "the base");
  if (!head) head = measure_like(*base, options.head, "the head");

  if (config) config->require_budgets_match(scenes_of_either(base->game.scenes, head->game.scenes));
  Report report{*base, *head, compare(*base, *head, config.value_or(Config{}).budgets)};
  if (report.comparison.verdict == Verdict::inconclusive) {
    report.settle = command_to_settle(*base, *head);
  }
  return deliver(report, options);
}

}  // namespace perfd::cli
