#include <algorithm>

#include <nlohmann/json.hpp>

#include "perfctl/console.hpp"
#include "perfctl/options.hpp"
#include "perfctl/project.hpp"
#include "perfd/driver/investigation.hpp"
#include "perfd/formats/json.hpp"
#include "perfd/report/phrases.hpp"
#include "perfd/support/spelling.hpp"
#include "perfd/support/text.hpp"

namespace perfd::cli {
namespace {

struct Step {
  std::string commit;
  TestResult result;
  std::size_t rounds = 0;
  /// The verdict's sentence, or why there is none.
  std::string summary;
};

Step step_of(const std::string& commit, const Trial& trial) {
  return {commit, trial.result(),
          std::ranges::max(trial.comparison.changes, {}, &Change::rounds).rounds,
          headline(trial.comparison)};
}

Step try_or_skip(const Investigation& investigation, const std::string& commit) {
  try {
    return step_of(commit, investigation.try_commit(commit));
  } catch (const Error& error) {
    return {commit, TestResult::unknown, 0, error.what()};
  }
}

Investigation investigate_from(Project& project, const std::string& good,
                               const CompareOptions& options) {
  const Testbed testbed = console_testbed();
  const Config judge = options.selection.adapt(project.config_for(good));
  const Suite suite = options.selection.apply_to(judge);
  const auto build = [&project, judge, testbed](const std::string& commit) {
    return project.build(commit, project.find_config(commit).value_or(judge), "the suspect",
                         testbed.monitor);
  };
  return {.good = project.build(good, judge, "the good commit", testbed.monitor),
          .plan = {judge, suite, options.rule},
          .build = build,
          .testbed = testbed};
}

std::string as_json(const std::vector<std::string>& suspects, const std::vector<Step>& steps) {
  Json json{{"culprit", suspects.size() == 1 ? Json(suspects[0]) : Json()}, {"suspects", suspects}};
  for (const auto& [commit, result, rounds, summary] : steps) {
    json["steps"].push_back({{"commit", commit},
                             {"result", spelling(result)},
                             {"rounds", rounds},
                             {"summary", summary}});
  }
  return to_page(json);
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

Exit bisect(const CompareOptions& options) {
  Project project;
  const Repository& repository = project.repository();
  const std::string good = repository.resolve(options.base.name);
  const std::string bad = repository.resolve(options.head.name);
  const auto commits_up_to = std::bind_front(&Repository::commits_between, &repository, good);
  if (commits_up_to(bad).empty()) {
    throw Error{"{} does not come after {}; the good commit goes first", options.head.name,
                options.base.name};
  }

  std::vector<Step> steps;
  const auto record = [&](const Step& step) {
    print_note(
        fmt::format("{} is {}: {}", short_hash(step.commit), spelling(step.result), step.summary));
    return steps.emplace_back(step).result;
  };
  const Investigation whole = investigate_from(project, good, options);
  const Trial ends = whole.try_commit(bad);
  record(step_of(bad, ends));
  if (ends.result() == TestResult::good) {
    throw Error{"{} breaks no budget against {}, so there is nothing to find", options.head.name,
                options.base.name};
  }
  std::vector<std::string> suspects;
  if (ends.result() == TestResult::bad) {
    const Investigation narrow = whole.narrowed_to(ends.comparison);
    suspects = perfd::bisect(commits_up_to, bad, [&](const std::string& commit, std::size_t left) {
      print_note(fmt::format("{} left; trying {}", counted(left, "suspect"), short_hash(commit)));
      return record(try_or_skip(narrow, commit));
    });
  }
  print_result(options.format == Format::json ? as_json(suspects, steps)
                                              : as_text(repository, suspects, steps));
  return suspects.size() == 1 ? Exit::pass : Exit::inconclusive;
}

}  // namespace

Subcommand define_bisect() {
  static CompareOptions options;
  return {"bisect",
          "Find the first commit that breaks a budget",
          Flags{required({"GOOD", &options.base.name, "Its suite and budgets judge"}),
                required({"BAD", &options.head.name, "A later commit that breaks one"})} +
              flags_of(options.selection) + flags_of(options.rule) +
              Flags{format_flag(options.format)},
          [] { return bisect(options); },
          {"perfctl bisect v1.0 main"}};
}

}  // namespace perfd::cli
