#include <nlohmann/json.hpp>

#include "perfctl/console.hpp"
#include "perfctl/options.hpp"
#include "perfctl/project.hpp"
#include "perfd/driver/measure.hpp"
#include "perfd/explain/doubts.hpp"
#include "perfd/formats/run_file.hpp"
#include "perfd/model/summary.hpp"
#include "perfd/report/numbers.hpp"
#include "perfd/report/render.hpp"
#include "perfd/stats/error_rates.hpp"
#include "perfd/verdict/calibration.hpp"

namespace perfd::cli {
namespace {

struct CalibrateOptions {
  std::string revision;
  Selection selection;
  StoppingRule rule{.min_rounds = 12};
  Format format = Format::text;
};

std::string percent(double fraction) {
  return fmt::format("{:.1f}%", fraction * 100);
}

std::string as_text(const RunPair& runs, const std::vector<Sensitivity>& found,
                    std::span<const Doubt> doubts) {
  const Run& run = runs.base;
  const Seconds round_time = runs.round_time;
  std::vector<Table::Column> columns{
      {"metric", Table::left}, {"hardest case", Table::left}, {"round error"}};
  for (const std::size_t rounds : calibration_rounds) {
    columns.push_back({"in " + format_duration(round_time * rounds)});
  }
  columns.insert(columns.end(), {{"budget"}, {"is decided in", Table::left}});

  Table table{columns};
  for (const Sensitivity& one : found) {
    std::vector<Table::Cell> row{
        {one.metric.label()}, {to_string(one.subject)}, {percent(one.round_error)}};
    for (const double tightest : one.tightest) row.push_back({percent(tightest), Tone::strong});
    row.push_back({one.budget ? one.budget->describe_limit() : ""});
    if (one.rounds_needed) {
      row.push_back({fmt::format("{} rounds, {}", *one.rounds_needed,
                                 format_duration(round_time * *one.rounds_needed)),
                     *one.rounds_needed > usual_max_rounds ? Tone::doubtful : Tone::good});
    } else {
      row.push_back(
          {one.budget ? fmt::format("over {} rounds: too tight", most_rounds) : "", Tone::bad});
    }
    table.add_row(std::move(row));
  }

  const Painter paint = painter();
  return paint("The tightest budgets that this machine can decide, and in what time",
               Tone::strong) +
         "\n\n" + table.render(paint) + '\n' + doubts_text(doubts, warnings_of(run), paint) +
         fmt::format(
             "With such a budget, 19 times in 20 an unchanged case passes, and a change of "
             "twice the budget fails.\nA round of every case takes {:.1f} s; decided cases "
             "drop out, so a gate is usually quicker.\n",
             round_time.count()) +
         paint(describe_machine(run), Tone::faint) + '\n';
}

std::string as_json(const std::vector<Sensitivity>& found, Seconds round_time,
                    const std::vector<Doubt>& doubts) {
  Json json{{"round_s", round_time.count()}, {"metrics", Json::array()}, {"doubts", doubts}};
  for (const Sensitivity& one : found) {
    Json& entry = json["metrics"].emplace_back(case_fields(one.subject));
    entry["metric"] = one.metric.name();
    if (one.metric.is_scope()) entry["scope"] = one.metric.series;
    entry["round_error"] = one.round_error;
    for (std::size_t at = 0; at < calibration_rounds.size(); ++at) {
      entry["tightest"].push_back(
          {{"rounds", calibration_rounds.at(at)}, {"budget", one.tightest[at]}});
    }
    if (one.budget) entry["rounds_needed"] = one.rounds_needed;
  }
  return to_page(json);
}

Exit calibrate(const CalibrateOptions& options) {
  Project project;
  const Revision revision = project.resolve(options.revision);
  const Harness harness = project.first_harness({revision, working_tree});
  const Config config = options.selection.adapt(harness.config());
  const Suite suite = options.selection.apply_to(config);
  const Testbed testbed = console_testbed();
  const Build build = project.build(revision, harness, "the game", testbed.monitor);

  const RunPair runs = measure_rounds(build, build, {config, suite, options.rule}, testbed);
  const std::vector<Sensitivity> found = perfd::calibrate(runs.base, runs.head, config.budgets);
  const std::vector<Doubt> doubts = find_doubts(runs.base, runs.head, config.budgets, {});
  print_result(options.format == Format::json ? as_json(found, runs.round_time, doubts)
                                              : as_text(runs, found, doubts));
  return Exit::pass;
}

}  // namespace

Subcommand define_calibrate() {
  static CalibrateOptions options;
  return {"calibrate",
          "Say what change this machine can see, and how soon",
          Flags{{"--rev", &options.revision, "By default, the working tree"}} +
              flags_of(options.selection) +
              Flags{rounds_flag("--rounds", options.rule.min_rounds,
                                "Times to compare the build with itself", 3),
                    whole_rounds_flag(options.rule), format_flag(options.format)},
          [] { return calibrate(options); },
          {"perfctl calibrate --rounds 20"}};
}

}  // namespace perfd::cli
