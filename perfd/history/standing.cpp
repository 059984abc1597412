#include "perfd/history/standing.hpp"

#include <algorithm>
#include <ranges>

#include <fmt/core.h>

#include "perfd/history/creep.hpp"
#include "perfd/history/fixes.hpp"
#include "perfd/history/retries.hpp"
#include "perfd/history/steps.hpp"
#include "perfd/support/text.hpp"

namespace perfd {
namespace {

/// A slow day can put one result's time over a limit.
constexpr std::size_t results_to_break_a_limit = 3;
/// By then, whatever was wrong with the machine may have passed.
constexpr Timestamp last_try_after_s = 600;

std::string describe(const CheckKey& check) {
  return fmt::format("{} in {}", check.metric.label(), to_string(check.subject));
}

std::string describe(const std::set<CheckKey>& checks) {
  if (checks.empty()) return "the budgets";
  return describe(*checks.begin()) +
         (checks.size() > 1 ? fmt::format(" and {} more", checks.size() - 1) : "");
}

/// What stands in the way, as the end of a sentence.
std::string obstacle(const BranchJob* last) {
  if (last == nullptr || !last->has_ended()) return "";
  if (last->state == JobState::cancelled) return "; the last try was cancelled";
  if (last->state == JobState::failed)
    return "; the last try failed: " + first_line(last->error, 200);
  return "; the last try could not tell";
}

class Reckoning {
 public:
  explicit Reckoning(const BranchRecord& record) : record_{record} {
    StepReview review =
        record.results.empty() ? StepReview{{}, record.settled} : review_steps(record);
    standing_.settled = review.settled;
    open_ = std::move(review.open);
    if (!open_.empty()) standing_.known_to = record.results[open_.front().base].position;
  }

  Standing reckon() && {
    follow_alerts();
    account_for_tip();
    measure_newest_commits();
    if (!record_.results.empty()) {
      account_for_steps();
      account_for_levels();
      if (record_.depth > 0) fill_a_gap();
    }
    const bool is_over = !standing_.alerts.empty() || !standing_.checks_over.empty();
    standing_.state = is_over                      ? BranchState::over
                      : record_.results.empty()    ? BranchState::empty
                      : standing_.unknowns.empty() ? BranchState::within
                                                   : BranchState::unconfirmed;
    return std::move(standing_);
  }

 private:
  void follow_alerts() {
    for (const LandedAlert& landed : record_.alerts) {
      const Alert& alert = landed.alert;
      const bool is_resolved = alert.state == AlertState::resolved;
      if (landed.has_fix() || (!alert.awaits_fix() && !is_resolved)) continue;
      const FixSearch search = look_for_fix(record_, landed, standing_.known_to);
      if (!search.fixed_by.empty()) {
        if (landed.is_own && !is_resolved)
          standing_.to_resolve.push_back({alert.id, search.fixed_by});
        continue;
      }
      // Or the commits among which the fix is sought would drop out of sight.
      if (search.is_hopeful()) standing_.settled = std::min(standing_.settled, record_.settled);
      if (search.to_measure != nullptr) measure(*search.to_measure, priority::investigation);
      if (search.to_verify) {
        ask({.kind = JobKind::verify,
             .base = search.to_verify->base,
             .head = search.to_verify->head,
             .priority = priority::investigation,
             .alert = alert.id});
      }
      standing_.alerts.push_back(alert.id);
      for (const Change& broken : alert.changes) standing_.checks_over.insert(broken.key());
      is_creeping_ |= alert.kind == AlertKind::creep;
      const bool has_seen_all = record_.is_tip_measured() || failed_tip() != nullptr;
      if (is_resolved && landed.is_own && !search.is_hopeful() && has_seen_all)
        standing_.to_reopen.push_back(alert.id);
    }
  }

  const UnmeasuredCommit* failed_tip() const {
    if (record_.is_tip_measured() || record_.unmeasured.empty()) return nullptr;
    return record_.unmeasured.back().failure.empty() ? nullptr : &record_.unmeasured.back();
  }

  void account_for_tip() {
    if (record_.is_tip_measured() || record_.unmeasured.empty()) return;
    const UnmeasuredCommit& tip = record_.unmeasured.back();
    const Attempts attempts = record_.depth > 0 ? measure(tip, priority::tip) : Attempts{};
    add_unknown(tip.failure.empty() ? "The tip has not been measured" + obstacle(attempts.last)
                                    : "The tip cannot be measured: " + first_line(tip.failure, 200),
                {"", tip.hash}, attempts);
    if (tip.failure.empty() || record_.results.empty()) return;

    const MeasuredCommit& working = record_.results.back();
    const auto is_reported = [&](const LandedAlert& one) {
      return one.alert.kind == AlertKind::broken && !one.has_fix() && one.landed > working.position;
    };
    if (std::ranges::any_of(record_.alerts, is_reported)) return;
    const JobRequest request =
        investigation({working.hash, tip.hash}, Showing::over, {.kind = AlertKind::broken});
    // It has played since, so its measurement gets another try first.
    const BranchJob* last = attempts_at(record_, request).last;
    if (last != nullptr && last->answer == Answer::clear &&
        (attempts.last == nullptr || attempts.is_under_way() || attempts.last->id < last->id))
      return;
    ask(request);
  }

  void measure_newest_commits() {
    const Position beyond_reach = std::max(record_.tip_at - static_cast<Position>(record_.depth),
                                           record_.is_main ? nowhere : record_.baseline);
    for (const UnmeasuredCommit& commit :
         std::views::reverse(record_.unmeasured_between(beyond_reach, record_.tip_at))) {
      if (!commit.failure.empty()) continue;
      measure(commit, priority::backfill);
      is_starting_ |= !record_.results.empty() && commit.position >= record_.baseline &&
                      commit.position < record_.results.front().position;
    }
    if (is_starting_)
      add_unknown("Older commits are still being measured", {"", record_.results.front().hash});
  }

  void account_for_steps() {
    const MeasuredCommit& first = record_.results[record_.last_up_to(record_.baseline)];
    if (first.position > record_.main_known_to)
      add_unknown("The main branch is in doubt where this one leaves it", {"", first.hash});
    // Until every step is judged, a regression could be taken for creep.
    if (open_.empty()) return account_for_creep();

    // The narrowest needs the least bisecting, and what it finds may explain the others.
    std::ranges::stable_sort(open_, {}, [&](const OpenSpan& span) {
      const Position head = record_.results[span.head].position;
      return std::tuple{span.showing < Showing::seems_over,
                        head - record_.results[span.base].position, -head};
    });
    for (const OpenSpan& span : open_) {
      const Span commits{record_.results[span.base].hash, record_.results[span.head].hash};
      standing_.checks_unknown.insert(span.checks.begin(), span.checks.end());
      // Where a budget is plainly broken, the whole suite is the evidence.
      Inquiry inquiry;
      if (span.showing != Showing::over) inquiry.checks = {span.checks.begin(), span.checks.end()};
      investigate(span.showing >= Showing::seems_over
                      ? fmt::format("A budget may be broken: {}", describe(span.checks))
                      : fmt::format("The history cannot vouch for {}", describe(span.checks)),
                  investigation(commits, span.showing, std::move(inquiry)));
    }
  }

  void account_for_creep() {
    for (const LandedAlert& one : record_.alerts) {
      const UnmeasuredCommit* accepted =
          record_.untried_midway(one.covers_to - 1, one.covers_to + 1);
      if (accepted == nullptr || one.has_fix() || one.alert.awaits_fix() || record_.depth == 0 ||
          one.covers_to <= record_.baseline)
        continue;
      return add_unknown("An accepted commit, which later ones are held against, has no result",
                         {"", accepted->hash}, measure(*accepted, priority::confirmation));
    }
    // Cases pass their limits one by one, and the cause is most likely the same.
    std::optional<CreepSuspicion> creep = is_creeping_ ? std::nullopt : find_creep(record_);
    if (!creep) return;
    const std::set<CheckKey> checks{creep->inquiry.checks.begin(), creep->inquiry.checks.end()};
    standing_.checks_unknown.insert(checks.begin(), checks.end());
    const std::string what = "Small changes may have added up in " + describe(checks);
    const Span commits{creep->base, record_.results.back().hash};
    if (is_starting_) return add_unknown(what, commits);
    if (creep->to_measure != nullptr && record_.depth > 0)
      return add_unknown(what, commits, measure(*creep->to_measure, priority::confirmation));
    investigate(what, investigation(commits, creep->showing, std::move(creep->inquiry)));
  }

  /// A limit that was broken from the start has no step, and so no alert.
  void account_for_levels() {
    const std::size_t newest = record_.results.size() - 1;
    const MeasuredCommit& result = record_.results[newest];
    if (!record_.doubt.empty()) add_unknown(record_.doubt, {"", result.hash});
    const bool has_passed = std::ranges::any_of(record_.jobs, [&](const BranchJob& job) {
      return job.head == result.hash && job.verdict == spelling(Verdict::pass);
    });
    for (const Budget& budget : result.config->budgets) {
      if (!budget.metric.is_channel() || budget.may_be_absent ||
          !is_blind_to(budget, record_, newest))
        continue;
      add_unknown(fmt::format("The budget at {} cannot be checked: the game reports no {}",
                              budget.origin, budget.metric.series),
                  {"", result.hash});
    }
    std::set<CheckKey> unsure;
    for (const CheckLine& check : check_lines(record_, result.config->budgets)) {
      const Showing level =
          check.budget().is_relative() ? Showing::within : check.show_level(newest);
      if (level == Showing::within || (level == Showing::unclear && has_passed)) continue;
      const std::size_t needed = check.budget().metric.is_counter() ? 1 : results_to_break_a_limit;
      const auto is_over = [&](std::size_t back) {
        return back <= newest && check.show_level(newest - back) >= Showing::seems_over;
      };
      const bool is_sure = std::ranges::all_of(std::views::iota(std::size_t{0}, needed), is_over);
      if (is_sure) standing_.checks_over.insert(check.key());
      if (!standing_.checks_over.contains(check.key())) unsure.insert(check.key());
    }
    standing_.checks_unknown.insert(unsure.begin(), unsure.end());
    if (!unsure.empty())
      add_unknown("At or past its limit: " + describe(unsure), {"", result.hash});
  }

  /// One at a time, with nothing else to do: a gain among skipped commits can hide a loss.
  void fill_a_gap() {
    const Position first = record_.results[record_.last_up_to(record_.baseline)].position;
    const Position beyond_reach = record_.tip_at - static_cast<Position>(record_.depth);
    for (const UnmeasuredCommit& commit : std::views::reverse(
             record_.unmeasured_between(std::max(first, record_.baseline), record_.tip_at))) {
      const bool is_due =
          commit.failure.empty() ? commit.position <= beyond_reach : is_due_a_last_try(commit);
      if (is_due && measure(commit, priority::idle).retry_at == 0) return;
    }
  }

  bool is_due_a_last_try(const UnmeasuredCommit& commit) {
    const std::vector<const BranchJob*> failures = failures_to_measure(record_, commit.hash);
    if (failures.empty() || (failures.size() > 1 && failures.back()->priority <= priority::idle))
      return false;
    const Timestamp due = failures.back()->finished_at + last_try_after_s;
    if (due > record_.now) wake_at(due);
    return due <= record_.now;
  }

  void wake_at(Timestamp time) {
    if (standing_.next_retry == 0 || time < standing_.next_retry) standing_.next_retry = time;
  }

  static JobRequest investigation(const Span& commits, Showing showing, Inquiry inquiry) {
    return {.kind = JobKind::investigate,
            .base = commits.base,
            .head = commits.head,
            .priority =
                showing >= Showing::seems_over ? priority::investigation : priority::confirmation,
            .inquiry = std::move(inquiry)};
  }

  /// One at a time. At the first start, older results may yet clear what is not plainly broken.
  void investigate(const std::string& what, const JobRequest& request) {
    const auto is_another = [&](const BranchJob& job) {
      return job.kind == JobKind::investigate && job.state == JobState::running &&
             !job.is_same_as(request);
    };
    const bool must_wait = is_investigating_ || std::ranges::any_of(record_.jobs, is_another) ||
                           (is_starting_ && (request.priority == priority::confirmation ||
                                             !request.inquiry.checks.empty()));
    const Attempts attempts = must_wait ? attempts_at(record_, request) : ask(request);
    is_investigating_ |= attempts.retry_at == 0;
    add_unknown(what + obstacle(attempts.last), {request.base, request.head}, attempts);
  }

  Attempts measure(const UnmeasuredCommit& commit, int priority) {
    return ask({.head = commit.hash, .priority = priority, .position = commit.position});
  }

  Attempts ask(JobRequest request) {
    const Attempts attempts = attempts_at(record_, request);
    if (attempts.retry_at != 0) {
      wake_at(attempts.retry_at);
      return attempts;
    }
    if (attempts.goes_last) request.priority = std::min(request.priority, priority::backfill - 1);
    if (!record_.is_main) request.priority += priority::other_branch;
    standing_.jobs.push_back(std::move(request));
    return attempts;
  }

  void add_unknown(const std::string& what, Span commits, const Attempts& attempts = {}) {
    standing_.unknowns.push_back({what.ends_with('.') ? what : what + '.', std::move(commits),
                                  attempts.last != nullptr ? attempts.last->id : 0,
                                  attempts.retry_at});
  }

  const BranchRecord& record_;
  Standing standing_;
  std::vector<OpenSpan> open_;
  bool is_starting_ = false, is_investigating_ = false, is_creeping_ = false;
};

}  // namespace

Standing standing_of(const BranchRecord& record) {
  return Reckoning{record}.reckon();
}

}  // namespace perfd
