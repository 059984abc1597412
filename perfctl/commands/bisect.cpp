#include "perfd/driver/bisect.hpp"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "perfctl/bisect_report.hpp"
#include "perfctl/console.hpp"
#include "perfctl/options.hpp"
#include "perfctl/project.hpp"
#include "perfd/driver/game.hpp"
#include "perfd/driver/profiling.hpp"
#include "perfd/driver/trial.hpp"
#include "perfd/explain/profile/functions.hpp"
#include "perfd/git/source_edits.hpp"
#include "perfd/model/summary.hpp"
#include "perfd/report/phrases.hpp"
#include "perfd/support/text.hpp"

namespace perfd::cli {
namespace {

/// Of the whole rise. A commit that adds less, and breaks no budget, is part of what is left.
constexpr double least_share = 0.1;

/// Compares commits by the good one's suite and budgets or, if it has none, by today's, and tells
/// how each comparison went.
class Search {
 public:
  Search(Project& project, const Span& span, const CompareOptions& options)
      : project_{project},
        span_{span},
        harness_{project.first_harness({span.base, working_tree, span.head})},
        judge_{options.selection.adapt(harness_.config())},
        plan_{judge_, options.selection.apply_to(judge_), options.rule} {
    plan_.counts_other_work = true;
  }

  /// Leaves out the changes if the bad commit times out, since that is slower than any budget.
  Verdict compare_ends(BisectReport& report) {
    const Build good = build(span_.base);
    try {
      const Comparison ends = run_trial(good, build(span_.head), plan_, testbed_).comparison;
      note(report, span_, ends.changes, headline(ends));
      std::ranges::copy_if(ends.changes, std::back_inserter(report.rises), looks_guilty);
      if (ends.verdict == Verdict::fail) plan_ = narrowed_to(plan_, report.rises);
      return ends.verdict;
    } catch (const TimedOut& error) {
      measure_alone(good, plan_.suite, 1, testbed_);
      note(report, span_, {span_.head, "bad", 0, error.what()});
      plan_.rule.stop_at_failure = plan_.scenes_may_be_absent = true;
      for (Budget& budget : plan_.config.budgets) budget.may_be_absent = true;
      return Verdict::fail;
    }
  }

  std::vector<Change> compare(BisectReport& report, const Span& step) {
    try {
      const Build base = build(step.base);
      std::vector<Change> changes = run_narrow_trial(base, build(step.head), plan_, testbed_);
      std::ranges::stable_sort(changes, std::greater{}, &Change::verdict);
      note(report, step, changes,
           changes.empty() ? "Neither has what broke the budget." : sentence(changes.front()));
      return changes;
    } catch (const Error& error) {
      const bool timed_out = dynamic_cast<const TimedOut*>(&error) != nullptr;
      note(report, step, {step.head, timed_out ? "bad" : "skipped", 0, error.what()});
      throw;
    }
  }

  void profile(Share& share) {
    if (failure_to_profile(share.changes) == nullptr) return;
    try {
      const Build base = build(share.step.base), head = build(share.step.head);
      share.profile =
          profile_failure(share.changes, {&base, head, plan_, compare_sources}, testbed_);
      attach(*share.profile, share.changes);
    } catch (const Error& error) {
      print_note(fmt::format("{} is not profiled: {}", short_hash(share.step.head), error.what()));
    }
  }

  /// Says who has borrowed the harness, and where it may be what made a commit look guilty.
  void warn_of_borrowing(BisectReport& report) const {
    for (const std::string& end : {span_.base, span_.head}) {
      if (!project_.find_harness(end))
        report.warnings.push_back(note_of_borrowing(short_hash(end), harness_.origin()));
    }
    for (const Share& share : report.shares) {
      std::optional<Harness> own = project_.find_harness(share.step.head);
      if (!own || project_.find_harness(share.step.base)) continue;
      own->complete_from(judge_);
      if (play_alike(*own, harness_)) continue;
      report.warnings.push_back(fmt::format(
          "{0} has a harness of its own, unlike the one that {1} borrowed, which may be all that "
          "differs; `perfctl diff {1} {0}` gives both the same",
          short_hash(share.step.head), short_hash(share.step.base)));
    }
  }

 private:
  Build build(const std::string& commit) {
    return project_.build(commit, project_.find_harness(commit).value_or(harness_),
                          commit == span_.base ? "the good commit" : "the suspect",
                          testbed_.monitor);
  }

  static void note(BisectReport& report, const Span& step, std::span<const Change> changes,
                   std::string summary) {
    constexpr std::array results{"good", "skipped", "bad"};
    note(report, step,
         {step.head, results.at(static_cast<std::size_t>(worst_of(changes))),
          changes.empty() ? 0 : std::ranges::max(changes, {}, &Change::rounds).rounds,
          std::move(summary)});
  }

  static void note(BisectReport& report, const Span& step, BisectStep tried) {
    print_note(fmt::format("{} is {} against {}: {}", short_hash(step.head), tried.result,
                           short_hash(step.base), tried.summary));
    if (std::ranges::count(report.steps, step.head, &BisectStep::commit) == 0)
      report.steps.push_back(std::move(tried));
  }

  Project& project_;
  Span span_;
  Testbed testbed_ = console_testbed();
  Harness harness_;
  Config judge_;
  Plan plan_;
};

Exit bisect(const CompareOptions& options) {
  Project project;
  const Repository& repository = project.repository();
  const Span span{repository.resolve(options.base.name), repository.resolve(options.head.name)};
  const CommitGraph graph = repository.graph_of(span);
  if (graph.trunk().empty()) {
    throw Error{"{} does not come after {}; the good commit goes first", options.head.name,
                options.base.name};
  }

  Search search{project, span, options};
  BisectReport report;
  const Verdict verdict = search.compare_ends(report);
  if (verdict == Verdict::pass) {
    throw Error{"{} breaks no budget against {}, so there is nothing to find", options.head.name,
                options.base.name};
  }
  if (verdict == Verdict::fail) {
    const auto compare = [&](const Span& step) { return search.compare(report, step); };
    BisectOptions known{.least_share = least_share};
    if (!report.rises.empty()) known.whole = report.rises;
    report.shares = perfd::bisect(graph, compare, known).shares;
    for (Share& share : report.shares) {
      if (!options.no_profile) search.profile(share);
    }
    if (std::ranges::none_of(report.shares, &Share::breaks_a_budget)) {
      report.tipping_point =
          first_with_fault(graph, [&](const std::string& commit) {
            return worst_of(compare({span.base, commit})) == Verdict::fail ? "over budget" : "";
          }).step.head;
    }
  }
  search.warn_of_borrowing(report);
  print_result(options.format == Format::json ? report.json(repository) : report.text(repository));
  return report.suspects().size() == 1 ? Exit::pass : Exit::inconclusive;
}

}  // namespace

Subcommand define_bisect() {
  static CompareOptions options;
  return {"bisect",
          "Find the commits that broke a budget, and each one's share",
          Flags{required({"GOOD", &options.base.name, "Its suite and budgets judge"}),
                required({"BAD", &options.head.name, "A later commit that breaks one"})} +
              flags_of(options.selection) + flags_of(options.rule) +
              Flags{no_profile_flag(options), format_flag(options.format)},
          [] { return bisect(options); },
          {"perfctl bisect v1.0 main"}};
}

}  // namespace perfd::cli
