#include "perfd/history/steps.hpp"

#include <algorithm>

#include "perfd/verdict/config_edits.hpp"

namespace perfd {
namespace {

/// Steps are named by the index of their later result.
class StepWalk {
 public:
  explicit StepWalk(const BranchRecord& record)
      : record_{record},
        results_{record.results},
        first_{record.last_up_to(std::max(record.baseline, record.settled))},
        is_firm_(results_.size(), true) {
    for (const BranchJob& job : record.jobs) {
      if (job.kind == JobKind::investigate && job.inquiry.kind == AlertKind::regression &&
          job.answer != Answer::none && job.base_at != nowhere)
        answered_.push_back(&job);
    }
    for (std::size_t step = first_ + 1; step < results_.size(); ++step) note_denial(step);
  }

  StepReview walk() {
    std::size_t stretch = first_;
    for (std::size_t step = first_ + 1; step < results_.size(); ++step) {
      OpenSpan suspect = unexplained_in(step);
      const bool is_judged = !suspect.checks.empty() || has_been_compared(step);
      if (!is_judged && results_[step - 1].config == results_[step].config) continue;
      walk_stretch(stretch, step - 1);
      if (!suspect.checks.empty()) open_.push_back(std::move(suspect));
      if (!is_judged) walk_stretch(step - 1, step);
      stretch = step;
    }
    walk_stretch(stretch, results_.size() - 1);

    // Two back, since a comparison may yet contradict the last step, and so the one before it.
    const std::size_t end = open_.empty() ? results_.size() - 1 : open_.front().base + 1;
    const std::size_t settled = firm_up_to(std::max(end, first_ + 2) - 2, first_);
    return {std::move(open_), results_[settled].position};
  }

 private:
  struct Rules {
    std::vector<Budget> budgets;
    std::vector<CheckLine> checks;
  };

  const Rules& rules_for(std::size_t step) {
    const SharedConfig &base = results_[step - 1].config, &head = results_[step].config;
    const auto [entry, is_new] = rules_.try_emplace({base, head});
    if (is_new) {
      entry->second.budgets = budgets_for_step(*base, *head);
      entry->second.checks = check_lines(record_, entry->second.budgets);
    }
    return entry->second;
  }

  bool is_exactly(const BranchJob& job, std::size_t step) const {
    return job.base_at == results_[step - 1].position && job.head_at == results_[step].position;
  }

  bool is_inside_an_answer(std::size_t step) const {
    return std::ranges::any_of(answered_, [&](const BranchJob* job) {
      return job->base_at <= results_[step - 1].position && results_[step].position <= job->head_at;
    });
  }

  /// An alert's evidence is a comparison of the whole suite.
  bool is_an_alerts_evidence(std::size_t step) const {
    return std::ranges::any_of(record_.alerts, [&](const LandedAlert& one) {
      return one.alert.kind == AlertKind::regression && one.alert.good == results_[step - 1].hash &&
             one.alert.culprit.hash == results_[step].hash;
    });
  }

  bool has_been_compared(std::size_t step) const {
    return is_inside_an_answer(step) || is_an_alerts_evidence(step);
  }

  bool has_alert_on(const CheckKey& check, std::size_t step) const {
    return std::ranges::any_of(record_.alerts, [&](const LandedAlert& one) {
      return one.alert.kind == AlertKind::regression && one.landed > results_[step - 1].position &&
             one.landed <= results_[step].position && one.alert.covers(check);
    });
  }

  /// Where a comparison has cleared what the history showed to be over, one of the two points is
  /// wrong, and may be hiding a real step beside it.
  void note_denial(std::size_t step) {
    const auto denies = [&](const BranchJob* job) {
      return job->answer == Answer::clear && is_exactly(*job, step);
    };
    if (std::ranges::none_of(answered_, denies)) return;
    for (const CheckLine& check : rules_for(step).checks) {
      if (check.show(step - 1, step) != Showing::over || !check.at(step)) continue;
      distrusted_.emplace(step - 1, check.key());
      distrusted_.emplace(step, check.key());
    }
  }

  /// The checks that the step clearly breaks, and that no comparison has accounted for. Even a span
  /// that has passed may hold some, where a gain hid a loss.
  OpenSpan unexplained_in(std::size_t step) {
    OpenSpan span{step - 1, step, Showing::over};
    const auto is_final = [&](const BranchJob* job) { return is_exactly(*job, step); };
    if (std::ranges::any_of(answered_, is_final) || !has_points(record_, step - 1) ||
        !has_points(record_, step))
      return span;
    // The commits in between will be measured, and then say where to look.
    const auto gap =
        record_.unmeasured_between(results_[step - 1].position, results_[step].position);
    if (is_inside_an_answer(step) && std::ranges::count(gap, "", &UnmeasuredCommit::failure) > 0)
      return span;
    // Across commits with no result, an alert may be only one of two.
    const bool alerts_explain =
        is_an_alerts_evidence(step) || (gap.empty() && is_inside_an_answer(step));
    for (const CheckLine& check : rules_for(step).checks) {
      if (check.show(step - 1, step) == Showing::over &&
          !(alerts_explain && has_alert_on(check.key(), step)))
        span.checks.insert(check.key());
    }
    return span;
  }

  /// Holds each result against the last that was cleared, so that one noisy point costs nothing,
  /// and what is still not cleared at the end takes a single comparison.
  void walk_stretch(std::size_t first, std::size_t last) {
    if (first == last) return;
    const Rules& rules = rules_for(last);
    OpenSpan span{last, last};
    const auto follow = [&](auto is_cleared) {
      std::size_t cleared = first;
      for (std::size_t result = first + 1; result <= last; ++result) {
        if (is_cleared(cleared, result)) cleared = result;
        if (cleared != result && result != last) is_firm_[result] = false;
      }
      span.base = std::min(span.base, cleared);
      return cleared;
    };

    const std::size_t seen_to = follow([&](std::size_t before, std::size_t after) {
      const auto is_blind = [&](const Budget& one) { return is_blind_to(one, record_, after); };
      return rules.budgets.empty() || (has_points(record_, before) && has_points(record_, after) &&
                                       std::ranges::none_of(rules.budgets, is_blind));
    });
    for (const CheckLine& check : rules.checks) {
      const auto is_trusted = [&](std::size_t result) {
        return distrusted_.empty() || !distrusted_.contains({result, check.key()});
      };
      const std::size_t cleared = follow([&](std::size_t before, std::size_t after) {
        return check.show(before, after) == Showing::within && is_trusted(before) &&
               is_trusted(after);
      });
      if (cleared == last) continue;
      span.checks.insert(check.key());
      span.showing = std::max(span.showing, check.show(cleared, last));
    }
    if (span.base == last) return;
    if (seen_to != last) span.checks.clear();
    span.base = firm_up_to(span.base, first);
    open_.push_back(std::move(span));
  }

  std::size_t firm_up_to(std::size_t result, std::size_t first) const {
    while (result > first && !is_firm_[result]) --result;
    return result;
  }

  const BranchRecord& record_;
  const std::vector<MeasuredCommit>& results_;
  std::size_t first_;
  std::vector<const BranchJob*> answered_;
  std::map<std::pair<SharedConfig, SharedConfig>, Rules> rules_;
  std::set<std::pair<std::size_t, CheckKey>> distrusted_;
  /// For each result, whether no check has had to pass it over.
  std::vector<bool> is_firm_;
  std::vector<OpenSpan> open_;
};

}  // namespace

StepReview review_steps(const BranchRecord& record) {
  return StepWalk{record}.walk();
}

}  // namespace perfd
