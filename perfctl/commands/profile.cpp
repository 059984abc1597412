#include <nlohmann/json.hpp>

#include "perfctl/console.hpp"
#include "perfctl/report_output.hpp"
#include "perfctl/sides.hpp"
#include "perfd/driver/game.hpp"
#include "perfd/driver/profiling.hpp"
#include "perfd/formats/profile_json.hpp"
#include "perfd/git/source_edits.hpp"
#include "perfd/model/summary.hpp"
#include "perfd/report/profile_text.hpp"

namespace perfd::cli {
namespace {

struct ProfileOptions : CompareOptions {
  std::string metric = "frame_ms.mean";
  Seconds time_limit{10};
};

/// The heaviest of the first scene.
Case case_to_profile(const Build& build, const Suite& suite, const Testbed& testbed) {
  Game game{build, suite.settings, testbed};
  const std::vector<SceneInfo> scenes = game.info().scenes;
  game.quit();
  suite.require_scenes(scenes);
  std::vector<Case> cases = suite.cases(scenes);
  const std::size_t count = cases.size();
  const std::string scene = suite.scenes.empty() ? scenes.front().name : suite.scenes.front();
  std::erase_if(cases, [&](const Case& one) { return one.scene != scene; });
  Case chosen = std::ranges::max(cases);
  if (count > 1) {
    print_note(fmt::format("Of {} cases, this is {}; --scene, --entities and --size choose another",
                           count, to_string(chosen)));
  }
  return chosen;
}

Exit profile(const ProfileOptions& options) {
  const bool is_alone = options.base.name.empty() && options.base.directory.empty();
  // Alone, the base is never built.
  const Sides sides{is_alone ? SideArguments{"HEAD", options.head.directory} : options.base,
                    options.head};
  const Harness harness =
      is_alone && sides.head.own_harness() ? *sides.head.own_harness() : sides.judge();
  const Config& config = harness.config();
  const Plan plan{config, options.selection.apply_to(config), options.rule};
  ProfileQuestion question{
      .metric = Metric::parse_label(options.metric, config.channels),
      .pace = plan.suite.cores == Cores::all ? Pace::lockstep : Pace::one_core};
  if (!question.resource()) {
    throw Error{"a profile cannot explain {}; try a time in the frame, allocations or allocated_kb",
                options.metric};
  }
  prepare_report_output(options);

  const Testbed testbed = console_testbed();
  std::optional<Build> base;
  if (!is_alone) base = sides.base.build(harness, "the base", testbed.monitor);
  const Build head = sides.head.build(harness, is_alone ? "the game" : "the head", testbed.monitor);
  question.subject = case_to_profile(head, plan.suite, testbed);
  const Profile found =
      take_profile({base ? &*base : nullptr, head, plan, compare_sources, options.time_limit},
                   question, testbed);

  std::vector<std::string> warnings;
  for (const Build* build : {base ? &*std::as_const(base) : nullptr, &head}) {
    if (build != nullptr && !build->harness_from.empty())
      warnings.push_back(note_of_borrowing(build->name, build->harness_from));
  }
  Json json = found;
  if (!warnings.empty()) json["warnings"] = warnings;
  print_result(options.format == Format::json
                   ? to_page(json)
                   : profile_text(found, painter()) + warnings_text(warnings, painter()));
  if (!options.save.empty())
    print_note("The flame graph is " + save_profile(found, options.save).string());
  return Exit::pass;
}

}  // namespace

Subcommand define_profile() {
  static ProfileOptions options;
  return {
      "profile",
      "Show where a build's frames go, or what differs between two, by function",
      side_flags(options, {"BASE", &options.base.name, "A revision to compare with"},
                 {"HEAD", &options.head.name, "By default, the working tree"}) +
          flags_of(options.selection) +
          Flags{
              {"--metric", &options.metric,
               "Such as update_ms.mean, frame_ms.max for a hitch, or allocations.mean", "NAME"},
              {"--time-limit", &options.time_limit, "Sample for this long", "SECONDS", {{1, 3600}}},
              whole_rounds_flag(options.rule),
              format_flag(options.format),
              {"--save", &options.save, "Keep a flame graph and folded stacks here", "DIR"}},
      [] { return profile(options); },
      {"perfctl profile --scene horde", "perfctl profile main --save profile",
       "perfctl profile v1.0 v1.1 --metric allocations.mean"}};
}

}  // namespace perfd::cli
