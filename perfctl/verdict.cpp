#include "perfctl/verdict.hpp"

#include <nlohmann/json.hpp>

#include "perfctl/console.hpp"
#include "perfd/core/compare.hpp"
#include "perfd/report/csv.hpp"
#include "perfd/report/json_report.hpp"
#include "perfd/report/verdict_text.hpp"

namespace perfd::cli {
namespace {

std::string render(const Report& report, const CompareOptions& options) {
  if (options.format == Format::json) return to_text(verdict_json(report), 2) + '\n';
  if (options.format == Format::csv) return verdict_csv(report.comparison);
  return verdict_text(report, options.every_metric, painter());
}

}  // namespace

Exit compare_revisions(Project& project, const Revision& base, const Revision& head,
                       const CompareOptions& options) {
  const Config head_config = project.config_for(head);
  const Config judge = project.find_config(base).value_or(head_config);
  const Suite suite = options.selection.apply_to(judge);

  const Monitor monitor = progress_monitor();
  const Build base_build = project.build(base, judge, "the base", monitor);
  const Build head_build = project.build(head, head_config, "the head", monitor);
  const RunPair runs =
      measure_in_lockstep(base_build, head_build, judge, suite, options.lockstep, monitor);
  return deliver({runs.base, runs.head, compare(runs.base, runs.head, judge.budgets)}, options);
}

Exit deliver(const Report& report, const CompareOptions& options) {
  print_result(render(report, options));
  if (report.comparison.verdict == Verdict::fail) return Exit::budget_broken;
  return report.comparison.verdict == Verdict::pass ? Exit::pass : Exit::inconclusive;
}

}  // namespace perfd::cli
