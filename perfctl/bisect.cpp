#include "perfd/runner/bisect.hpp"

#include <algorithm>
#include <set>

#include <nlohmann/json.hpp>

#include "perfctl/commands.hpp"
#include "perfctl/console.hpp"
#include "perfctl/project.hpp"
#include "perfd/core/compare.hpp"
#include "perfd/core/text.hpp"
#include "perfd/formats/json.hpp"
#include "perfd/report/phrases.hpp"

namespace perfd::cli {
namespace {

struct Step {
  std::string commit;
  TestResult result;
  std::size_t rounds = 0;
  /// The verdict's sentence, or why there is none.
  std::string summary;
};

const char* name_of(TestResult result) {
  return std::array{"good", "bad", "skipped"}.at(static_cast<std::size_t>(result));
}

/// Compares commits with the good one, as a gate would.
class Investigation {
 public:
  Investigation(Project& project, const std::string& good, const CompareOptions& options)
      : project_{project},
        judge_{options.selection.adapt(project.config_for(good))},
        suite_{options.selection.apply_to(judge_)},
        lockstep_{options.lockstep},
        good_{project.build(good, judge_, "the good commit", monitor_)} {}

  const std::vector<Step>& steps() const { return steps_; }

  /// Keeps, for the steps that follow, only the budgets and the cases that `bad` breaks.
  Verdict confirm(const std::string& bad) {
    const Comparison comparison = compare_with(bad);
    if (comparison.verdict != Verdict::fail) return comparison.verdict;
    std::vector<Case> cases;
    std::vector<Budget> broken;
    bool all_counts_exact = true;
    for (const Change& change : comparison.changes) {
      if (change.verdict != Verdict::fail) continue;
      cases.insert(cases.end(), change.cases.begin(), change.cases.end());
      Budget& budget = broken.emplace_back(*change.budget);
      budget.scene = change.subject.scene;
      budget.size = change.subject.size;
      budget.entities = change.subject.entities;
      all_counts_exact &= change.exact || !change.metric.is_counter();
    }
    suite_ = Selection::covering({.suite = suite_.name}, cases).apply_to(judge_);
    judge_.suites = {{suite_.name, suite_}};
    judge_.budgets = std::move(broken);
    lockstep_.rule.stop_at_failure = true;
    // One round cannot decide a time, but does decide a counter that is known to repeat.
    if (all_counts_exact) lockstep_.rule.min_rounds = 1;
    return Verdict::fail;
  }

  TestResult test(const std::string& commit) {
    try {
      compare_with(commit);
    } catch (const Error& error) {
      record({commit, TestResult::unknown, 0, error.what()});
    }
    return steps_.back().result;
  }

 private:
  Comparison compare_with(const std::string& commit) {
    const Config config = project_.find_config(commit).value_or(good_.config);
    const Build suspect = project_.build(commit, config, "the suspect", monitor_);
    const RunPair runs = measure_in_lockstep(good_, suspect, judge_, suite_, lockstep_, monitor_);
    Comparison comparison = compare(runs.base, runs.head, judge_.budgets);

    constexpr std::array results{TestResult::good, TestResult::unknown, TestResult::bad};
    record({commit, results.at(static_cast<std::size_t>(comparison.verdict)),
            std::ranges::max(comparison.changes, {}, &Change::rounds).rounds,
            headline(comparison)});
    return comparison;
  }

  void record(Step step) {
    print_note(
        fmt::format("{} is {}: {}", short_hash(step.commit), name_of(step.result), step.summary));
    steps_.push_back(std::move(step));
  }

  Project& project_;
  Monitor monitor_ = progress_monitor();
  Config judge_;
  Suite suite_;
  LockstepOptions lockstep_;
  Build good_;
  std::vector<Step> steps_;
};

std::string as_json(const std::vector<std::string>& suspects, const std::vector<Step>& steps) {
  Json json{{"culprit", suspects.size() == 1 ? Json(suspects[0]) : Json()}, {"suspects", suspects}};
  for (const auto& [commit, result, rounds, summary] : steps) {
    json["steps"].push_back({{"commit", commit},
                             {"result", name_of(result)},
                             {"rounds", rounds},
                             {"summary", summary}});
  }
  return to_text(json, 2) + '\n';
}

std::string as_text(const Repository& repository, const std::vector<std::string>& suspects,
                    const std::vector<Step>& steps) {
  const Painter paint = painter();
  if (suspects.empty()) return paint("Cannot tell whether the bad commit breaks a budget.") + '\n';
  std::string text = suspects.size() == 1
                         ? "The first commit that breaks a budget:\n\n"
                         : "Some commits could not be judged. The first bad one is among:\n\n";
  for (const std::string& hash : suspects) {
    const Commit commit = repository.history(hash, 1).at(0);
    text += fmt::format("  {} {} ({})\n", paint(hash, Tone::strong), paint(commit.subject),
                        paint(commit.author));
  }
  return text + '\n' + paint(std::ranges::find(steps, suspects[0], &Step::commit)->summary) + '\n';
}

}  // namespace

Exit bisect(const CompareOptions& options) {
  Project project;
  const Repository& repository = project.repository();
  const std::string good = repository.resolve(options.base.name);
  const std::string bad = repository.resolve(options.head.name);
  if (commits_between(repository, good, bad).empty()) {
    throw Error{"{} does not come after {}; the good commit goes first", options.head.name,
                options.base.name};
  }

  Investigation investigation{project, good, options};
  const Verdict verdict = investigation.confirm(bad);
  if (verdict == Verdict::pass) {
    throw Error{"{} breaks no budget against {}, so there is nothing to find", options.head.name,
                options.base.name};
  }
  std::vector<std::string> suspects;
  if (verdict == Verdict::fail) {
    suspects =
        perfd::bisect(repository, good, bad, [&](const std::string& commit, std::size_t left) {
          print_note(
              fmt::format("{} left; trying {}", counted(left, "suspect"), short_hash(commit)));
          return investigation.test(commit);
        });
  }
  print_result(options.format == Format::json
                   ? as_json(suspects, investigation.steps())
                   : as_text(repository, suspects, investigation.steps()));
  return suspects.size() == 1 ? Exit::pass : Exit::inconclusive;
}

}  // namespace perfd::cli
