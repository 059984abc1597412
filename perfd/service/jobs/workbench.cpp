#include "perfd/service/jobs/workbench.hpp"

#include <algorithm>
#include <cstdio>
#include <iterator>
#include <ranges>

#include "perfd/driver/profiling.hpp"
#include "perfd/git/source_edits.hpp"
#include "perfd/history/alert_life.hpp"
#include "perfd/process/machine.hpp"
#include "perfd/report/phrases.hpp"
#include "perfd/support/text.hpp"
#include "perfd/support/time_limit.hpp"
#include "perfd/verdict/config_edits.hpp"
#include "perfd/verdict/judge.hpp"

namespace perfd {
namespace {

/// A comparison that cannot be decided must leave time for a bisection's others.
constexpr double comparisons_in_a_job = 8;
constexpr std::size_t rounds_to_weigh = 12;
/// Nobody is waiting, and a plain answer comes sooner anyway.
constexpr Seconds time_for_a_profile{20};

Monitor log_monitor() {
  return {
      .report = sparingly(Seconds{5}, [](const Progress& progress) { announce(progress.stage); }),
      .echo = write_log};
}

std::string describe(const Span& step) {
  return fmt::format("{} against {}", short_hash(step.head), short_hash(step.base));
}

}  // namespace

void write_log(std::string_view text) {
  std::fwrite(text.data(), 1, text.size(), stderr);
}

void announce(std::string_view stage) {
  write_log(fmt::format("{}{}\n", stage_marker, stage));
}

Workbench::Workbench(const JobSpec& spec, Repository repository)
    : spec_{spec},
      repository_{std::move(repository)},
      workspace_{repository_, spec.folder / "checkouts", spec.checkouts},
      testbed_{local_testbed(log_monitor())},
      search_deadline_{deadline_in(Seconds{spec.time_limit_s / 2.0})},
      profile_deadline_{deadline_in(Seconds{spec.time_limit_s * 0.7})} {}

Config Workbench::config_of(const std::string& commit) const {
  std::optional<Config> config = config_at(repository_, commit);
  if (!config && !spec_.tip.empty()) config = config_at(repository_, spec_.tip);
  if (!config) throw Error{"neither {} nor the branch's tip has a perf.toml", short_hash(commit)};
  return *config;
}

Build Workbench::build(const std::string& commit) {
  return workspace_.prepare(commit, config_of(commit), short_hash(commit), testbed_.monitor);
}

Trial Workbench::compare_as_asked() {
  Plan plan = plan_by(spec_.rules.base.empty() ? Span{spec_.base, spec_.base} : spec_.rules);
  if (spec_.inquiry.kind == AlertKind::creep) {
    for (Budget& budget : plan.config.budgets) budget = budget.for_creep();
  }
  // Every case plays, since the comparison is kept, but only the job's own question plays on.
  if (!spec_.broken.empty())
    plan.rule.is_question = std::bind_front(is_question_for_fix, spec_.broken);
  return try_and_tell({spec_.base, spec_.head}, plan);
}

std::optional<Profile> Workbench::profile(const Span& step, std::span<const Change> changes) {
  if (!spec_.profiles || failure_to_profile(changes) == nullptr || Clock::now() > profile_deadline_)
    return std::nullopt;
  try {
    // After a bisection, either may have to be built again.
    const TimeLimit for_builds{{}, profile_deadline_};
    Monitor monitor = testbed_.monitor;
    monitor.stop = for_builds.token();
    const auto built = [&](const std::string& commit) {
      return workspace_.prepare(commit, config_of(commit), short_hash(commit), monitor);
    };
    const Build base = built(step.base), head = built(step.head);
    const Seconds limit = std::min(time_for_a_profile, Seconds{spec_.time_limit_s / 10.0});
    return profile_failure(changes, {&base, head, plan_by(step), compare_sources, limit}, testbed_);
  } catch (const Error& error) {
    write_log(fmt::format("{} is not profiled: {}\n", describe(step), error.what()));
    return std::nullopt;
  }
}

Trial Workbench::compare(const Span& step, const Span& rules) {
  Plan plan = plan_by(rules);
  plan.counts_other_work = true;
  // In a longer span, a small failure may be another culprit's.
  plan.rule.hurries_after_failure =
      repository_.git_line({"rev-list", "--count", step.base + ".." + step.head}) == "1";
  plan.rule.is_question = [&](const Change& change) {
    return spec_.inquiry.asks_about(change.key()) || !change.looks_harmless();
  };
  for (Budget& budget : plan.config.budgets) budget.may_be_absent |= step != rules;
  plan.scenes_may_be_absent |= step != rules;
  return try_and_tell(step, plan);
}

Trial Workbench::compare_for_creep(const Span& span, std::span<const CheckKey> checks) {
  Plan plan = plan_by({span.head, span.head});
  plan.counts_other_work = true;
  for (Budget& budget : plan.config.budgets) budget = budget.for_creep();
  plan.rule.is_question = [&](const Change& one) {
    return std::ranges::count(checks, one.key()) > 0;
  };
  return try_and_tell(span, plan);
}

std::vector<Change> Workbench::compare_narrowly(const Span& step, std::span<const Change> checks) {
  if (Clock::now() > search_deadline_) throw Error{"the bisection has run out of time"};
  announce("bisecting: " + describe(step));
  try {
    const Build base = build(step.base);
    std::vector<Change> changes = run_narrow_trial(
        base, build(step.head), narrowed_to(plan_by({spec_.base, spec_.head}), checks), testbed_);
    write_log(fmt::format("{}: {}\n", describe(step), spelling(worst_of(changes))));
    return changes;
  } catch (const Error& error) {
    write_log(fmt::format("{}: {}\n", describe(step), error.what()));
    throw;
  }
}

double Workbench::weigh(const Span& step, const Change& check) {
  announce("weighing " + describe(step));
  Plan plan = narrowed_to(plan_by({spec_.head, spec_.head}), {&check, 1});
  plan.rule.min_rounds = std::min(rounds_to_weigh, spec_.max_rounds);
  const Build base = build(step.base);
  const RunPair runs = measure_rounds(base, build(step.head), plan, testbed_);
  const std::vector<Change> changes = judge(runs.base, runs.head, plan.config.budgets);
  return changes.empty() ? 0 : changes.front().worsening();
}

void Workbench::play(const std::string& commit) {
  announce("trying " + short_hash(commit));
  try {
    const Build game = build(commit);
    measure_alone(game, game.config.suite(spec_.suite), spec_.solo_rounds, testbed_);
  } catch (const Error& error) {
    write_log(fmt::format("{}\n", error.what()));
    throw;
  }
}

Plan Workbench::plan_by(const Span& rules) const {
  const Config base = config_of(rules.base), head = config_of(rules.head);
  Plan plan{base,
            base.suite(spec_.suite),
            {.max_rounds = spec_.max_rounds,
             .time_limit = Seconds{spec_.time_limit_s / comparisons_in_a_job}}};
  if (head.text == base.text) return plan;

  // A scene, a scope or a channel may arrive together with its budget.
  plan.config.budgets = budgets_for_step(base, head);
  for (Budget& budget : plan.config.budgets | std::views::drop(base.budgets.size()))
    budget.may_be_absent = true;
  plan.scenes_may_be_absent = true;
  if (head.suites.contains(spec_.suite) && !plan.suite.scenes.empty()) {
    const std::vector<std::string>& scenes = head.suite(spec_.suite).scenes;
    std::ranges::copy(scenes, std::back_inserter(plan.suite.scenes));
    if (scenes.empty()) plan.suite.scenes.clear();
  }
  return plan;
}

Trial Workbench::try_and_tell(const Span& step, const Plan& plan) {
  const Build base = build(step.base);
  Trial trial = run_trial(base, build(step.head), plan, testbed_);
  write_log(fmt::format("{}: {}: {}\n", describe(step), spelling(trial.comparison.verdict),
                        headline(trial.comparison)));
  return trial;
}

}  // namespace perfd
