#include "perfctl/next_command.hpp"

#include <algorithm>

#include <boost/algorithm/string.hpp>
#include <fmt/format.h>

#include "perfd/stats/error_rates.hpp"

namespace perfd::cli {
namespace {

using Words = std::vector<std::string>;

std::string for_shell(const std::string& word) {
  if (boost::all(word, boost::is_alnum() || boost::is_any_of("_-./,="))) return word;
  return '\'' + boost::replace_all_copy(word, "'", "'\\''") + '\'';
}

std::string command_for(const Report& report, Words words, const std::vector<Case>& cases,
                        const CompareOptions& options, const Words& more = {}) {
  const Selection selection = Selection::covering(report.base, cases);
  words.insert(words.begin(), "perfctl");
  if (selection.suite != Selection{}.suite) words.insert(words.end(), {"--suite", selection.suite});
  for (const std::string& scene : selection.scenes) words.insert(words.end(), {"--scene", scene});
  if (!selection.entities.empty()) {
    words.insert(words.end(), {"--entities", fmt::to_string(fmt::join(selection.entities, ","))});
  }
  words.insert(words.end(), {"--size", fmt::to_string(fmt::join(selection.sizes, ","))});
  if (options.rule.whole_rounds) words.emplace_back("--whole-rounds");
  words.insert(words.end(), more.begin(), more.end());
  std::ranges::transform(words, words.begin(), for_shell);
  return fmt::to_string(fmt::join(words, " "));
}

/// Measures the undecided cases in lockstep, for longer. Empty if more rounds cannot help.
std::string command_to_settle(const Report& report, const Words& sides,
                              const CompareOptions& options) {
  const bool paired = report.comparison.paired;
  std::vector<Case> undecided;
  for (const Change& change : report.comparison.changes) {
    if (change.verdict != Verdict::inconclusive) continue;
    if (paired && (!change.wants || change.rounds >= looks.back())) continue;
    undecided.insert(undecided.end(), change.cases.begin(), change.cases.end());
  }
  if (undecided.empty()) return {};
  const double longer = 3 * std::max(options.rule.time_limit, StoppingRule{}.time_limit).count();
  const Words timeout{"--max-rounds", std::to_string(looks.back()), "--time-limit",
                      fmt::format("{:.0f}", longer)};
  return command_for(report, sides, undecided, options, paired ? timeout : Words{});
}

/// Asks for more captures. Empty if it is the drift between them that is in the way.
std::string advice_for_imports(const Report& report) {
  const bool more_would_help =
      std::ranges::any_of(report.comparison.changes, [](const Change& change) {
        const std::optional<Interval>& bounds =
            change.head_bounds ? change.head_bounds : change.delta_bounds;
        return change.verdict == Verdict::inconclusive && bounds &&
               bounds->high - bounds->low > change.drift;
      });
  return more_would_help
             ? "perfctl import FILE FILE FILE... -o RUN, with more captures of each build"
             : "";
}

}  // namespace

void suggest_next_command(Report& report, const Words& sides, const CompareOptions& options) {
  const Comparison& comparison = report.comparison;
  const bool imported = report.base.imported || report.head.imported;
  if (comparison.verdict == Verdict::fail && !imported)
    report.reproduce = command_for(report, sides, comparison.changes.front().cases, options);
  if (comparison.verdict == Verdict::inconclusive)
    report.settle =
        imported ? advice_for_imports(report) : command_to_settle(report, sides, options);
}

}  // namespace perfd::cli
