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

const std::optional<Harness>& Workbench::own_harness(const std::string& commit) {
  if (harnesses_.contains(commit)) return harnesses_.at(commit);
  std::optional<Harness> harness = commit.empty() ? std::nullopt : Harness::of(repository_, commit);
  if (harness && commit != spec_.lender) {
    try {
      if (const auto& lent = own_harness(spec_.lender)) harness->complete_from(lent->config());
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch)
      // A mistake in the lender's perf.toml must not fail a commit that has its own.
    }
  }
  return harnesses_[commit] = std::move(harness);
}

const Harness& Workbench::harness_of(const std::string& commit, const std::string& other) {
  for (const std::string& owner : {commit, other, spec_.lender}) {
    if (const std::optional<Harness>& harness = own_harness(owner)) return *harness;
  }
  throw Error{"{} has no perf.toml, and no followed branch has one to lend it", short_hash(commit)};
}

const Harness& Workbench::harness_of(const std::string& commit) {
  return harness_of(commit, commit);
}

Build Workbench::build(const std::string& commit) {
  return workspace_.prepare(commit, harness_of(commit), short_hash(commit), testbed_.monitor);
}

std::pair<Build, Build> Workbench::build(const Span& step, const Monitor& monitor) {
  const auto built = [&](const std::string& commit, const std::string& other) {
    return workspace_.prepare(commit, harness_of(commit, other), short_hash(commit), monitor);
  };
  return {built(step.base, step.head), built(step.head, step.base)};
}

Trial Workbench::compare_as_asked() {
  const std::string& judge = own_harness(spec_.base) ? spec_.base : spec_.head;
  Plan plan = plan_by(spec_.rules.base.empty() ? Span{judge, judge} : spec_.rules);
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
    const auto [base, head] = build(step, monitor);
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
    const auto [base, head] = build(step, testbed_.monitor);
    std::vector<Change> changes = run_narrow_trial(
        base, head, narrowed_to(plan_by({spec_.base, spec_.head}), checks), testbed_);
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
  const auto [base, head] = build(step, testbed_.monitor);
  const RunPair runs = measure_rounds(base, head, plan, testbed_);
  const std::vector<Change> changes = judge(runs.base, runs.head, plan.config.budgets);
  return changes.empty() ? 0 : changes.front().worsening();
}

void Workbench::play(const std::string& commit) {
  // If it fails by a harness that its author never saw, its author has broken nothing.
  if (!own_harness(commit) && !spec_.lender.empty()) return;
  announce("trying " + short_hash(commit));
  try {
    const Build game = build(commit);
    measure_alone(game, game.config.suite(spec_.suite), spec_.solo_rounds, testbed_);
  } catch (const Error& error) {
    write_log(fmt::format("{}\n", error.what()));
    throw;
  }
}

Plan Workbench::plan_by(const Span& rules) {
  const Config& base = harness_of(rules.base, rules.head).config();
  const Config& head = harness_of(rules.head, rules.base).config();
  Plan plan{base,
            base.suite(spec_.suite),
            {.max_rounds = spec_.max_rounds,
             .time_limit = Seconds{spec_.time_limit_s / comparisons_in_a_job}}};
  if (!own_harness(rules.base) && !own_harness(rules.head)) {
    // Both may be older than a scene or a channel of the perf.toml that they borrow.
    for (Budget& budget : plan.config.budgets) budget.may_be_absent = true;
    plan.scenes_may_be_absent = true;
  }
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
  const auto [base, head] = build(step, testbed_.monitor);
  Trial trial = run_trial(base, head, plan, testbed_);
  write_log(fmt::format("{}: {}: {}\n", describe(step), spelling(trial.comparison.verdict),
                        headline(trial.comparison)));
  return trial;
}

}  // namespace perfd
