#include "tests/support/simulated_server.hpp"

#include <algorithm>
#include <stdexcept>

#include <fmt/core.h>

#include "perfd/support/collect.hpp"
#include "perfd/support/error.hpp"

namespace perfd {

Position SimulatedServer::place_of(const std::string& commit) const {
  const auto found = std::ranges::find(history_.main, commit);
  return found != history_.main.end() ? found - history_.main.begin() : nowhere;
}

Position SimulatedServer::landing_of(const Alert& alert) const {
  const auto found = std::ranges::find_first_of(history_.main, landings_.at(alert.id));
  return found != history_.main.end() ? found - history_.main.begin() : nowhere;
}

BranchRecord SimulatedServer::record() const {
  const Chain& main = history_.main;
  BranchRecord record{.tip = main.back(),
                      .tip_at = std::ssize(main) - 1,
                      .baseline = place_of(baseline),
                      .settled = settled_,
                      .depth = depth,
                      .changes_of = [this](const Job& job) { return comparisons_.at(job.id); },
                      .now = now};
  std::map<Case, Line>& lines = record.lines[usual_metric];
  for (Position place = 0; place <= record.tip_at; ++place) {
    const std::string& hash = main[place];
    if (!results.contains(hash)) {
      record.unmeasured.push_back({hash, place, failures_.contains(hash) ? "it failed" : ""});
      continue;
    }
    for (const auto& [scene, point] : results.at(hash)) {
      Line& line = lines[SimulatedExaminer::case_of(scene)];
      line.resize(record.results.size());
      line.emplace_back(point);
    }
    record.results.push_back({hash, place, "an anchor", SimulatedExaminer::config()});
  }
  for (auto& [subject, line] : lines) line.resize(record.results.size());
  for (const Alert* alert : live_alerts()) {
    const Position landed = landing_of(*alert);
    const bool is_direct = alert->kind == AlertKind::creep || alert->culprit.hash == main[landed];
    const Position good =
        is_direct && place_of(alert->good) != nowhere ? place_of(alert->good) : landed - 1;
    record.alerts.push_back({*alert, landed, main[good], good,
                             std::max(landed, place_of(alert->crept_to)),
                             place_of(alert->fixed_by)});
  }
  for (const Job& job : jobs) {
    const bool is_of_use =
        job.kind != JobKind::measure || job.state != JobState::done || job.head == record.tip;
    if (is_of_use && place_of(job.head) != nowhere)
      record.jobs.push_back({job, place_of(job.base), place_of(job.head)});
  }
  return record;
}

Standing SimulatedServer::reconcile() {
  const Position kept = std::ranges::mismatch(followed_, history_.main).in1 - followed_.begin();
  settled_ = std::min(settled_, kept - 1);
  followed_ = history_.main;
  for (Alert& alert : alerts) {
    if (!alert.crept_to.empty() && place_of(alert.crept_to) == nowhere)
      alert.crept_to = followed_[kept - 1];
  }
  for (;;) {
    Standing standing = standing_of(record());
    settled_ = standing.settled;
    for (const auto& [id, commit] : standing.to_resolve) resolve(alerts[id - 1], commit, now);
    for (const Id id : standing.to_reopen) {
      reopen(alerts[id - 1], "main", now);
      ++notifications[id];
    }
    if (standing.to_resolve.empty() && standing.to_reopen.empty()) return standing;
  }
}

bool SimulatedServer::work(Luck luck) {
  const std::vector<JobRequest> queue = reconcile().jobs;
  if (queue.empty()) return false;
  Job job{
      std::ranges::max(queue, {}, [](auto& one) { return std::pair{one.priority, one.position}; }),
      std::ssize(jobs) + 1, JobState::done};
  job.finished_at = now;
  examiner.is_too_noisy = luck == Luck::is_too_noisy;
  // The machine breaks down part of the way through, for good or for one game.
  examiner.interfere = [luck, left = static_cast<int>(random() % 12)]() mutable {
    --left;
    if ((luck == Luck::fails && left < 0) || (luck == Luck::has_a_hiccup && left == -1))
      throw Error{"the machine broke down"};
  };
  try {
    if (luck == Luck::is_cancelled) throw Cancelled{};
    if (luck == Luck::fails && job.kind == JobKind::measure) throw Error{"the worker died"};
    if (job.kind == JobKind::measure) measure(job);
    if (job.kind == JobKind::investigate) run_investigation(job);
    if (job.kind == JobKind::verify) verify(job);
  } catch (const Cancelled&) {
    job.state = JobState::cancelled;
  } catch (const Error& error) {
    job.state = JobState::failed;
    job.error = error.what();
    if (job.kind == JobKind::measure) failures_.insert(job.head);
  }
  jobs.push_back(std::move(job));
  return true;
}

Standing SimulatedServer::settle(int waits) {
  constexpr std::size_t endless = 2000;
  for (;;) {
    while (work()) {
      if (jobs.size() > endless) throw std::logic_error{"the server never comes to rest"};
    }
    Standing standing = reconcile();
    if (standing.next_retry == 0 || waits-- == 0) return standing;
    now = standing.next_retry;
  }
}

void SimulatedServer::measure(const Job& job) {
  examiner.play(job.head);
  for (const auto& [scene, frame_ms] : history_.game_at(job.head).frame_ms) {
    // Nearly normal, and the same on every platform.
    double draw = -6;
    for (int count = 0; count < 12; ++count)
      draw += random() / static_cast<double>(std::mt19937::max());
    const double value = frame_ms * (1 + noise * draw);
    results[job.head][scene] = {value, value, noise * frame_ms};
  }
  failures_.erase(job.head);
  settled_ = std::min(settled_, place_of(job.head) - 1);
}

void SimulatedServer::run_investigation(Job& job) {
  const CommitGraph graph = history_.graph_of({job.base, job.head});
  const Investigation found = investigate(job.inquiry, graph, examiner);
  job.answer = found.answer;
  if (found.whole) comparisons_[job.comparison = job.id] = found.whole->comparison.changes;
  for (const auto& [share, evidence] : found.culprits) {
    const std::string& culprit = share.suspects.front();
    raise({.kind = job.inquiry.kind,
           .culprit = {culprit},
           .patch = std::to_string(history_.edit_of(culprit)),
           .suspects = share.suspects,
           .landed_in = graph.landing_of(culprit).head,
           .good = share.step.base,
           .changes = share.changes,
           .crept_to = job.inquiry.kind == AlertKind::creep ? job.head : ""});
  }
}

void SimulatedServer::verify(Job& job) {
  const Alert& alert = alerts[job.alert - 1];
  const Span span{job.base, job.head};
  const Trial trial = alert.kind == AlertKind::creep ? examiner.compare_for_creep(span, {})
                                                     : examiner.compare(span, span);
  const bool expects_gain = place_of(job.base) >= landing_of(alert);
  job.answer = (expects_gain ? judge_gain : judge_fix)(alert.changes, trial.comparison.changes);
}

void SimulatedServer::raise(Alert found) {
  for (Alert& alert : alerts) alert.orphaned = landing_of(alert) == nowhere;
  Alert* alert = same_cause(found, alerts, collect(live_alerts(), &Alert::id));
  if (alert == nullptr) {
    found.id = std::ssize(alerts) + 1;
    alert = &alerts.emplace_back(found);
    ++notifications[alert->id];
  } else if (absorb(*alert, found, false)) {
    ++notifications[alert->id];
  }
  landings_[alert->id].insert(found.landed_in);
}

void SimulatedServer::triage(Alert& alert, AlertState state) {
  const std::vector<MeasuredCommit> measured = record().results;
  perfd::triage(alert, {state, "somebody", "", now}, measured.back().hash);
}

std::vector<const Alert*> SimulatedServer::live_alerts() const {
  std::vector<const Alert*> live;
  for (const Alert& alert : alerts) {
    if (landing_of(alert) != nowhere) live.push_back(&alert);
  }
  return live;
}

std::vector<std::string> SimulatedServer::describe_alerts() const {
  return collect(live_alerts(), [](const Alert* alert) {
    return fmt::format("{} {} {}", spelling(alert->kind), alert->culprit.hash,
                       spelling(alert->state));
  });
}

}  // namespace perfd
