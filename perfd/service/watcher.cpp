#include "perfd/service/watcher.hpp"

#include <condition_variable>

#include "perfd/core/text.hpp"
#include "perfd/formats/run_file.hpp"
#include "perfd/runner/measure.hpp"
#include "perfd/service/log.hpp"

namespace perfd {
namespace {

/// One checkout, moved from commit to commit, makes every build after the first incremental.
constexpr std::size_t checkouts = 1;
constexpr std::size_t remembered_commits = 100'000;

void sleep_until(Clock::time_point time, const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock{mutex};
  std::condition_variable_any{}.wait_until(lock, stop, time, [] { return false; });
}

}  // namespace

Watcher::Watcher(WatchOptions options, const std::filesystem::path& data, Store& store,
                 const std::stop_token& stop)
    : options_{std::move(options)},
      store_{store},
      stop_{stop},
      mirror_{Repository::mirror(options_.repository, data / "repository.git", stop)},
      workspace_{mirror_, data / "checkouts", checkouts} {
  if (options_.branch.empty()) {
    options_.branch = mirror_.git_line({"symbolic-ref", "--short", "HEAD"});
  }
  status_.branch = options_.branch;
}

WatchStatus Watcher::status() const {
  const std::scoped_lock lock{status_mutex_};
  return status_;
}

void Watcher::run() {
  Clock::time_point next_poll;
  while (!stop_.stop_requested()) {
    try {
      if (Clock::now() >= next_poll) {
        next_poll = deadline_in(options_.poll_interval);
        follow_branch();
      }
      if (measure_next()) continue;
    } catch (const Cancelled&) {
      return;
    } catch (const std::exception& error) {
      if (status().problem != error.what()) log_entry(error.what());
      update_status([&](WatchStatus& status) { status.problem = error.what(); });
    }
    sleep_until(next_poll, stop_);
  }
}

void Watcher::follow_branch() {
  mirror_.fetch();
  const std::optional<std::string> tip = mirror_.find_commit("refs/heads/" + options_.branch);
  if (!tip) throw Error{"the repository has no branch \"{}\" yet", options_.branch};
  if (*tip != tip_) store_.set_branch(mirror_.history(*tip, remembered_commits));
  tip_ = *tip;
  update_status([](WatchStatus& status) { status.problem.clear(); });
}

bool Watcher::measure_next() {
  if (tip_.empty()) return false;
  std::vector<std::string> waiting = store_.unmeasured_commits(options_.depth);
  std::erase_if(waiting, [&](const std::string& commit) { return failed_.contains(commit); });
  const std::string commit = waiting.empty() ? "" : waiting.front();
  update_status([&](WatchStatus& status) {
    status.waiting = waiting.size();
    status.commit = commit;
    status.activity.clear();
  });
  if (commit.empty()) return false;

  try {
    measure(commit);
  } catch (const Cancelled&) {
    throw;
  } catch (const std::exception& error) {
    log_entry(fmt::format("cannot measure {}: {}", short_hash(commit), error.what()));
    failed_.insert(commit);
    store_.record_failure(commit, error.what());
  }
  return true;
}

void Watcher::measure(const std::string& commit) {
  std::optional<Config> config = config_at(mirror_, commit);
  // History from before the game adopted perfd may still build and run the same way.
  if (!config) config = config_at(mirror_, tip_);
  if (!config) throw Error{"neither this commit nor the branch's newest has a perf.toml"};
  update_status([&](WatchStatus& status) { status.project = config->name; });

  const auto report = [this](const Progress& progress) {
    update_status([&](WatchStatus& status) { status.activity = progress.stage; });
  };
  const Monitor monitor{report, stop_};
  const Suite& suite = config->suite(options_.suite);
  const Build build = workspace_.build_commit(commit, *config, short_hash(commit), monitor);
  const Run run = measure_alone(build, suite, options_.rounds, monitor);
  const RunId id = store_.add_run(run, serialize_run(run), RunSource::measured);
  log_entry(fmt::format("measured {} as run {}", short_hash(commit), id));
}

}  // namespace perfd
