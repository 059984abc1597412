#include "perfd/service/service.hpp"

#include <malloc.h>

#include "perfd/service/notify/delivery.hpp"
#include "perfd/store/runs.hpp"
#include "perfd/support/on_exit.hpp"

namespace perfd {
namespace {

constexpr Seconds retry_interval{1};
constexpr Seconds retention_interval{5};
constexpr Seconds slow_fetch{120};
constexpr Id jobs_with_logs = 1000;

}  // namespace

Service::Service(ServerSettings server_settings)
    : settings{std::move(server_settings)},
      store{settings.data / "perfd.db"},
      access{store, settings.admin_token},
      dispatcher{store, settings, projects},
      here{store, dispatcher},
      lab{store, dispatcher, access, settings.nomad, shutdown_.get_token()},
      delivering_{"webhooks", retry_interval,
                  [this] { return deliver_notifications(store, settings, shutdown_.get_token()); }},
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
                           [this, &project] {
                             const OnExit either_way{[&] {
                               project.has_tried_to_follow = true;
                               wake_executors();
                             }};
                             project.follow();
                             return false;
                           });
  }
}

void Service::start() {
  for (PeriodicTask* task : {&delivering_, &running_here_, &running_in_lab_, &thinning_})
    task->start(shutdown_.get_token());
  for (auto& [project, task] : following_) task.start(shutdown_.get_token());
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
                                 delivering_.problem(), thinning_.problem()};
  for (const auto& [project, task] : following_) {
    found.push_back(task.busy_for() < slow_fetch
                        ? task.problem()
                        : fmt::format("fetching {} has taken over {:g} s", project->settings().name,
                                      slow_fetch.count()));
  }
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
