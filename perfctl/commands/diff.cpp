#include <algorithm>

#include <nlohmann/json.hpp>

#include "perfctl/console.hpp"
#include "perfctl/live_comparison.hpp"
#include "perfctl/project.hpp"
#include "perfctl/remote.hpp"
#include "perfctl/report_output.hpp"
#include "perfctl/stored_run.hpp"
#include "perfd/client/api_client.hpp"
#include "perfd/client/dashboard.hpp"
#include "perfd/driver/measure.hpp"
#include "perfd/explain/compare.hpp"
#include "perfd/explain/profile/functions.hpp"
#include "perfd/formats/config_file.hpp"
#include "perfd/formats/profile_json.hpp"
#include "perfd/formats/run_file.hpp"
#include "perfd/model/samples.hpp"
#include "perfd/support/text.hpp"

namespace perfd::cli {
namespace {

struct DiffOptions : CompareOptions {
  /// Whether to pass over a comparison that the server has.
  bool fresh = false;
  /// Whose comparison to take from the server. Empty means the newest.
  std::string machine_class;
};

/// Measures a revision on its own, in the cases of the stored run that it is to be compared with.
Run measure_like(const Run& stored, const std::string& argument, const std::string& role) {
  if (stored.imported) throw Error{"an imported run can be compared only with another run"};
  Project project;
  const Revision revision = project.resolve(argument);
  const Harness harness = project.first_harness({revision, working_tree});
  Suite suite = Selection::covering(stored, cases_of(stored)).apply_to(harness.config());
  // The same frames, or even counters would differ. But a file does not get to set our environment.
  auto env = std::move(suite.settings.env);
  suite.settings = stored.settings;
  suite.settings.env = std::move(env);
  const Testbed testbed = console_testbed();
  return measure_alone(project.build(revision, harness, role, testbed.monitor), suite,
                       usual_rounds_alone, testbed);
}

std::optional<Config> config_here(const Selection& selection) {
  const std::filesystem::path folder = config_folder();
  if (!exists(folder / config_file_name)) return std::nullopt;
  return selection.adapt(load_config(folder));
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

/// The words that would measure the same two builds together.
std::vector<std::string> revisions_of(const Run& base, const Run& head) {
  const auto is_commit = [](const Run& run) { return !run.commit.empty() && !run.dirty; };
  std::vector<std::string> words{"diff",
                                 is_commit(base) ? short_hash(base.commit) : "BASE_REVISION"};
  if (is_commit(head)) words.push_back(short_hash(head.commit));
  return words;
}

struct ServersComparison : RunPair {
  std::optional<Profile> profile;
};

/// The newest that the server decided of the same commits and suite, if it still has the frames.
std::optional<ServersComparison> find_comparison(const ApiClient& server, const std::string& base,
                                                 const std::string& head,
                                                 const DiffOptions& options) {
  try {
    const Json reply = server.get("comparisons", {{"base", base}, {"head", head}});
    for (const Json& found : reply.at("comparisons")) {
      const std::string machine_class = plain(found.value("class", Json()));
      const bool is_wanted = options.machine_class.empty() ? found.at("verdict") != "inconclusive"
                                                           : machine_class == options.machine_class;
      if (!is_wanted || found.at("suite") != options.selection.suite) continue;
      const auto run = [&](const char* side) {
        return parse_run(server.download_run(found.at(side)), "it");
      };
      ServersComparison runs{{run("base_run"), run("head_run")}};
      if (found.at("verdict") == "fail" && !options.no_profile) {
        runs.profile = server.get("comparisons/" + plain(found.at("id")))
                           .at("report")
                           .value("profile", runs.profile);
      }
      print_note(fmt::format("From {}{}; --fresh measures here instead",
                             dashboard_address(server.url(), "compare", found.at("id")),
                             machine_class.empty() ? "" : ", on the class " + machine_class));
      return runs;
    }
  } catch (const Error& error) {
    print_note(fmt::format("Not using the server's comparison: {}", error.what()));
  }
  return std::nullopt;
}

Exit diff_revisions(const DiffOptions& options) {
  const std::optional<ApiClient> server = ApiClient::from_environment();
  const Selection& selection = options.selection;
  const auto measure_here = [&] {
    if (options.machine_class.empty()) return compare_live(options);
    throw Error{
        "the server has no such comparison from the class {0}; `perfctl queue HEAD --base BASE "
        "--class {0} --wait` makes one",
        options.machine_class};
  };
  if (!server || options.fresh || options.base.name.empty() || options.head.name.empty() ||
      !selection.scenes.empty() || !selection.sizes.empty() || !selection.entities.empty()) {
    return measure_here();
  }
  const Project project;
  const Revision base = project.resolve(options.base.name),
                 head = project.resolve(options.head.name);
  const std::optional<ServersComparison> runs = find_comparison(*server, *base, *head, options);
  if (!runs) return measure_here();

  prepare_report_output(options);
  const Harness judge = project.first_harness({base, head, working_tree});
  Report report{runs->base, runs->head, compare(runs->base, runs->head, judge.config().budgets)};
  attach(runs->profile, report.comparison);
  return output_report(std::move(report), revisions_of(runs->base, runs->head), options);
}

Exit diff(const DiffOptions& options) {
  if (options.base.name.empty() && options.base.directory.empty()) {
    throw Error{"diff needs a base: a run file, a run's id, or a revision such as main"};
  }
  std::optional<Run> base = find_stored_run(options.base.name);
  std::optional<Run> head = find_stored_run(options.head.name);
  if (!base && !head) return diff_revisions(options);
  if (!options.base.directory.empty() || !options.head.directory.empty()) {
    throw Error{"a folder cannot be compared with a stored run; use `perfctl run` in it first"};
  }

  const std::optional<Config> config = config_here(options.selection);
  prepare_report_output(options);
  if (base) keep_selected(*base, options.selection);
  if (head) keep_selected(*head, options.selection);
  if (!base) base = measure_like(*head, options.base.name, "the base");
  if (!head) head = measure_like(*base, options.head.name, "the head");

  // What is said of a channel today holds for older runs too.
  const Config judge = config.value_or(Config{});
  for (const auto& [name, quantity] : judge.channels) base->channels[name] = quantity;
  // The suites say nothing of what another tool has measured.
  if (config && !head->imported)
    config->require_budgets_match(scenes_of_either(base->game.scenes, head->game.scenes));
  return output_report({*base, *head, compare(*base, *head, judge.budgets)},
                       revisions_of(*base, *head), options);
}

}  // namespace

Subcommand define_diff() {
  static DiffOptions options;
  options.rule.settles_remarks = true;
  const auto run = [] {
    // What is accepted goes on record, and must be whole.
    options.rule.hurries_after_failure = options.accept.empty();
    return diff(options);
  };
  return {"diff",
          "Show all that moved, and apply the budgets",
          flags_of(options, {"BASE", &options.base.name, "A run file, a run's id, or a revision"},
                   {"HEAD", &options.head.name, "The same; by default the working tree"}) +
              Flags{{"--fresh", &options.fresh, "Measure even if the server has this comparison"},
                    {.name = "--class",
                     .target = &options.machine_class,
                     .help = "Take the server's comparison from this class of machine",
                     .excludes = "--fresh"}},
          run,
          {"perfctl diff main", "perfctl diff v1.0 v1.1 --scene horde",
           "perfctl diff before.run.json after.run.json"}};
}

}  // namespace perfd::cli
