#include "perfd/service/alerts/reconcile.hpp"

#include <algorithm>
#include <ctime>
#include <functional>
#include <map>
#include <tuple>

#include "perfd/history/alert_life.hpp"
#include "perfd/service/alerts/borrowed_results.hpp"
#include "perfd/service/alerts/survey.hpp"
#include "perfd/service/notify/notifier.hpp"
#include "perfd/service/watch/anchor.hpp"
#include "perfd/store/alerts.hpp"
#include "perfd/store/jobs.hpp"

namespace perfd {
namespace {

using Edit = std::function<void(Connection&)>;

/// Jobs with the same key do the same work.
auto key_of(const JobRequest& job) {
  return std::tuple{job.machine_class,
                    job.suite,
                    job.kind,
                    job.inquiry.kind,
                    job.base,
                    job.head,
                    job.kind == JobKind::verify ? job.alert : 0};
}

void plan_queue(const Connection& db, const std::string& project, std::span<const Survey> surveys,
                std::vector<Edit>& edits) {
  // Branches share commits, and the one that needs a job most has it.
  std::vector<JobRequest> needed;
  for (const auto& [branch, alerts, standing] : surveys) {
    for (JobRequest job : standing.jobs) {
      std::tie(job.project, job.suite, job.branch, job.machine_class) =
          std::tie(branch.project, branch.suite, branch.name, branch.machine_class);
      needed.push_back(std::move(job));
    }
  }
  std::ranges::stable_sort(needed, std::greater{}, &JobRequest::priority);
  std::map<decltype(key_of({})), const JobRequest*> missing;
  for (const JobRequest& job : needed) missing.try_emplace(key_of(job), &job);

  for (const JobState state : {JobState::running, JobState::queued}) {
    for (Job& job : jobs_in_order(db, state)) {
      if (job.project != project) continue;
      const auto need = missing.extract(key_of(job));
      if (state == JobState::running || !job.requested_by.empty() ||
          (need && need.mapped()->priority == job.priority))
        continue;
      if (need)
        std::tie(job.priority, job.branch) =
            std::tie(need.mapped()->priority, need.mapped()->branch);
      if (!need) job.state = JobState::skipped;
      edits.emplace_back([job](Connection& writer) { update_job(writer, job); });
    }
  }
  for (const JobRequest& job : needed) {
    if (missing.erase(key_of(job)) > 0)
      edits.emplace_back([job](Connection& writer) { add_job(writer, job); });
  }
}

void plan_alerts(const ServerSettings& settings, const Survey& survey, std::vector<Edit>& edits) {
  const Branch& branch = survey.branch;
  const Standing& standing = survey.standing;
  for (const LandedAlert& landed : survey.alerts) {
    if (!landed.is_own) continue;
    Alert alert = landed.alert;
    const auto fix = std::ranges::find(standing.to_resolve, alert.id, &Fix::alert);
    const char* event = nullptr;
    if (fix != standing.to_resolve.end()) {
      resolve(alert, fix->commit, std::time(nullptr));
      event = "alert.resolved";
    } else if (std::ranges::count(standing.to_reopen, alert.id) > 0) {
      reopen(alert, branch.name, std::time(nullptr));
      event = "alert.raised";
    }
    if (std::exchange(alert.branch, branch.name) == branch.name && event == nullptr) continue;
    edits.emplace_back([&settings, branch, alert, event](Connection& db) {
      update_alert(db, alert);
      if (event == nullptr) return;
      notify(db, settings, event, alert.id);
      if (alert.kind != AlertKind::broken) bring_anchor_close(db, branch);
    });
  }
}

struct Agenda {
  std::vector<Edit> edits;
  Timestamp next_retry = 0;
};

Agenda agenda_of(const Connection& db, const ServerSettings& settings, WatchedProject& project) {
  Agenda agenda;
  const std::vector<Survey> surveys = survey_project(db, project, SurveyFor::work);
  plan_queue(db, project.settings().name, surveys, agenda.edits);
  for (const Survey& survey : surveys) {
    plan_alerts(settings, survey, agenda.edits);
    const std::string settled = commit_at(db, survey.branch, survey.standing.settled);
    if (settled != survey.branch.settled) {
      agenda.edits.emplace_back([branch = survey.branch, settled](Connection& writer) {
        set_settled(writer, branch, settled);
      });
    }
    const Timestamp due = survey.standing.next_retry;
    if (due != 0 && (agenda.next_retry == 0 || due < agenda.next_retry)) agenda.next_retry = due;
  }
  return agenda;
}

}  // namespace

Timestamp reconcile(Store& store, const ServerSettings& settings, WatchedProject& project) {
  renew_borrowed_results(store, project);
  // Most changes call for nothing, and a write would hold up uploads and wake every dashboard.
  Agenda agenda =
      store.read([&](const Connection& db) { return agenda_of(db, settings, project); });
  if (agenda.edits.empty()) return agenda.next_retry;
  return store.write([&](Connection& db) {
    // Afresh, since a job may have ended meanwhile, and again, since closing an alert can leave
    // creep to look for.
    constexpr int most_passes = 3;
    for (int pass = 0; pass < most_passes && !agenda.edits.empty(); ++pass) {
      agenda = agenda_of(db, settings, project);
      for (const Edit& edit : agenda.edits) edit(db);
    }
    return agenda.next_retry;
  });
}

}  // namespace perfd
