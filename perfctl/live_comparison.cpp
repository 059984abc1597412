#include "perfctl/live_comparison.hpp"

#include "perfctl/console.hpp"
#include "perfctl/report_output.hpp"
#include "perfctl/shard_file.hpp"
#include "perfctl/sides.hpp"
#include "perfd/driver/measure.hpp"
#include "perfd/driver/profiling.hpp"
#include "perfd/explain/compare.hpp"
#include "perfd/explain/profile/functions.hpp"
#include "perfd/formats/file.hpp"
#include "perfd/git/source_edits.hpp"
#include "perfd/model/shards.hpp"
#include "perfd/report/phrases.hpp"
#include "perfd/verdict/config_edits.hpp"

namespace perfd::cli {
namespace {

/// Each side plays its own recording, so a change could pass by playing less.
std::vector<std::string> warn_of_other_input(const Build& base, const Build& head) {
  const auto input_of = [](const Build& build, const WrappedScene& scene) {
    constexpr std::size_t max_bytes = std::size_t{256} << 20U;
    const std::filesystem::path file = build.directory / scene.input;
    return is_regular_file(file) ? read_file(file, max_bytes) : "";
  };
  std::vector<std::string> warnings;
  for (const auto& [name, scene] : base.config.scenes) {
    if (!head.config.scenes.contains(name)) continue;
    const WrappedScene& other = head.config.scenes.at(name);
    if (scene.args == other.args && scene.skip_frames == other.skip_frames &&
        input_of(base, scene) == input_of(head, other))
      continue;
    warnings.push_back(
        fmt::format("this change edits scene \"{}\" or its input; each side played its own", name));
  }
  return warnings;
}

}  // namespace

Exit compare_live(const CompareOptions& options) {
  const Sides both{options.base, options.head};
  const SideSource &base = both.base, &head = both.head;
  const Harness harness = both.judge();
  const Config& written = harness.config();
  const Config judge = options.selection.adapt(written);
  Suite suite = options.selection.apply_to(judge);
  if (!options.shard.empty()) suite.shard = parse_shard(options.shard);
  prepare_report_output(options);

  const Testbed testbed = console_testbed();
  const Build base_build = base.build(harness, "the base", testbed.monitor);
  const Build head_build = head.build(harness, "the head", testbed.monitor);
  const Plan plan{judge, suite, options.rule};
  const Clock::time_point started = Clock::now();
  const RunPair runs = measure_until_decided(base_build, head_build, plan, testbed);
  Report report{runs.base, runs.head, compare(runs.base, runs.head, judge.budgets)};
  if (!options.no_profile && failure_to_profile(report.comparison.changes) != nullptr) {
    // So that a log has the verdict, even if the job is stopped before the profile ends.
    print_note("failed: " + headline(report.comparison));
    const ProfileJob job{&base_build, head_build, plan, compare_sources,
                         time_to_profile(Clock::now() - started)};
    attach(profile_failure(report.comparison.changes, job, testbed), report.comparison);
  }

  std::vector<std::string> warnings;
  if (base_build.directory == head_build.directory) {
    warnings.emplace_back("the base and the head are the same build");
  }
  if (base.own_harness()) {
    // A folder that was built elsewhere need not have a perf.toml. A commit without has dropped it.
    const Config proposed = head.own_harness() || head.is_folder() ? head_build.config : Config{};
    std::ranges::move(warn_of_edits(written, proposed, suite.name), std::back_inserter(warnings));
  } else if (base.is_folder()) {
    warnings.push_back("the base has no perf.toml, so that of " + harness.origin() + " judged");
  }
  std::ranges::move(warn_of_other_input(base_build, head_build), std::back_inserter(warnings));

  // Only gate can name a folder on one side and a revision on the other.
  const bool by_flags = base.is_folder() || head.is_folder();
  std::vector<std::string> sides{by_flags ? "gate" : "diff"};
  base.add_words(sides, by_flags ? "--base" : "");
  head.add_words(sides, by_flags ? "--head" : "");

  std::ranges::copy(warnings, std::back_inserter(report.comparison.warnings));
  const Exit status = output_report(std::move(report), sides, options);
  if (options.shard.empty()) return status;
  // Last, so that a shard that was cut short has none.
  const GateTerms terms{.base = GateTerms::Side::of(runs.base),
                        .head = GateTerms::Side::of(runs.head),
                        .config = written.text,
                        .config_origin = written.origin,
                        .selection = options.selection,
                        .whole_rounds = options.rule.whole_rounds,
                        .shards = suite.shard.of};
  write_shard_file(options.save, {.terms = terms,
                                  .number = suite.shard.number,
                                  .has_base = !runs.base.cases.empty(),
                                  .has_head = !runs.head.cases.empty(),
                                  .sides = sides,
                                  .warnings = warnings});
  return status;
}

}  // namespace perfd::cli
