#include "perfd/service/service.hpp"

#include <algorithm>
#include <iterator>

#include <malloc.h>

#include "perfd/store/history.hpp"
#include "perfd/store/runs.hpp"
#include "perfd/support/on_exit.hpp"
#include "perfd/support/text.hpp"

namespace perfd {
namespace {

constexpr Seconds retry_interval{1};
constexpr Seconds retention_interval{5};
constexpr Seconds slow_fetch{120};
constexpr Id jobs_with_logs = 1000;

/// While its tip cannot be measured, nothing that is merged is being watched.
std::string trouble_with_main_branch(const Connection& db, const WatchedProject& project,
                                     const std::string& machine_class) {
  const std::vector<Branch> branches = project.branches(db, machine_class);
  if (branches.empty()) return "";
  const Branch& main = branches.front();
  const HistoryEntry tip = history_of(db, main, {.limit = 1}).at(0);
  if (tip.failure.empty() || is_measured(db, main.tip, main)) return "";
  return fmt::format("the tip of {}'s {} cannot be measured: {}", main.project, main.name,
                     first_line(tip.failure, 200));
}

}  // namespace

Service::Service(ServerSettings server_settings)
    : settings{std::move(server_settings)},
      store{settings.data / "perfd.db"},
      access{store, settings.admin_token},
      dispatcher{store, settings, projects},
      here{store, dispatcher},
      lab{store, dispatcher, access, settings.nomad, shutdown_.get_token()},
      delivering_{store, settings},
      running_here_{"jobs", retry_interval,
                    [this] { return here.run_next(shutdown_.get_token()); }},
      running_in_lab_{"nomad", retry_interval,
                      [this] {
                        lab.synchronize();
                        return false;
                      }},
      thinning_{"retention", retention_interval, [this] { return apply_retention(); }} {
  for (const ProjectSettings& wanted : settings.projects) {
    WatchedProject& project =
        projects.emplace_back(wanted, settings.data, store, shutdown_.get_token());
    following_.try_emplace(&project, project.settings().name, Seconds{wanted.poll_s},
                           [this, &project] { return follow(project); });
  }
}

void Service::start() {
  delivering_.start(shutdown_.get_token());
  for (PeriodicTask* task : {&running_here_, &running_in_lab_, &thinning_})
    task->start(shutdown_.get_token());
  for (auto& [project, task] : following_) task.start(shutdown_.get_token());
}

bool Service::follow(WatchedProject& project) {
  const OnExit either_way{[&] {
    project.has_tried_to_follow = true;
    wake_executors();
  }};
  project.follow();
  // The executor may be at a job for hours, and the queue should show what waits for it.
  dispatcher.review_changes(project);
  return false;
}

void Service::wake() {
  for (WatchedProject& project : projects) ++project.changes;
  wake_executors();
}

void Service::wake_executors() {
  running_here_.wake();
  running_in_lab_.wake();
}

bool Service::catch_up(const WatchedProject& project) {
  return following_.at(&project).run_now(Seconds{5});
}

std::vector<std::string> Service::problems() const {
  std::vector<std::string> found{running_here_.problem(), running_in_lab_.problem(),
                                 thinning_.problem()};
  std::ranges::copy(delivering_.problems(), std::back_inserter(found));
  for (const auto& [project, task] : following_) {
    found.push_back(task.busy_for() < slow_fetch
                        ? task.problem()
                        : fmt::format("fetching {} has taken over {:g} s", project->settings().name,
                                      slow_fetch.count()));
  }
  store.read([&](const Connection& db) {
    for (const WatchedProject& project : projects) {
      for (const std::string& machine_class : project.settings().classes)
        found.push_back(trouble_with_main_branch(db, project, machine_class));
    }
  });
  std::erase(found, "");
  return found;
}

bool Service::apply_retention() {
  // Or what large requests have freed would never go back to the system.
  malloc_trim(0);
  const std::vector<Id> old = store.read(runs_to_thin, settings.keep_frames);
  if (old.empty()) return false;
  store.write([&](Connection& db) {
    for (const Id run : old) thin_run(db, run);
    for (const Job& newest : list_jobs(db, {.limit = 1})) {
      drop_logs_before(db, newest.id - jobs_with_logs);
    }
  });
  return true;
}

}  // namespace perfd
