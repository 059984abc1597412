#include "perfd/service/watch/watched_project.hpp"

#include <algorithm>
#include <set>

#include <fnmatch.h>

#include "perfd/git/workspace.hpp"
#include "perfd/service/jobs/job_spec.hpp"
#include "perfd/store/history.hpp"
#include "perfd/store/jobs.hpp"
#include "perfd/support/text.hpp"

namespace perfd {
namespace {

constexpr std::size_t remembered_commits = 100'000;

/// Of the first pattern that matches; past the last if none does.
std::size_t rank_among(const std::vector<std::string>& patterns, const std::string& branch) {
  return std::ranges::find_if(patterns,
                              [&](const std::string& pattern) {
                                return fnmatch(pattern.c_str(), branch.c_str(), 0) == 0;
                              }) -
         patterns.begin();
}

/// The commit of each branch or tag, by its name.
std::map<std::string, std::string> refs_in(const Repository& clone, const std::string& folder) {
  constexpr const char* commit_and_name =
      "--format=%(if)%(*objectname)%(then)%(*objectname)%(else)%(objectname)%(end) "
      "%(refname:strip=2)";
  std::map<std::string, std::string> refs;
  for (const auto& line : split_records(clone.git({"for-each-ref", commit_and_name, folder}), '\n'))
    refs[line.substr(line.find(' ') + 1)] = line.substr(0, line.find(' '));
  return refs;
}

}  // namespace

WatchedProject::WatchedProject(ProjectSettings settings, const std::filesystem::path& data,
                               Store& store, const std::stop_token& stop)
    : settings_{std::move(settings)},
      store_{store},
      clone_{
          Repository::mirror(settings_.repository, data / settings_.folder / clone_folder, stop)} {
  settings_.folder = clone_.root().parent_path();
  if (settings_.branches.empty()) {
    settings_.branches = {clone_.git_line({"symbolic-ref", "--short", "HEAD"})};
  }
  if (settings_.commit_url.empty()) settings_.commit_url = forge_commit_url(settings_.repository);
  if (settings_.name.empty()) settings_.name = default_name();
}

std::string WatchedProject::default_name() const {
  // Once chosen it stays, or renaming the game would part it from its jobs and alerts.
  const std::vector<Branch> known = store_.read(list_branches);
  if (!known.empty()) return known.front().project;
  try {
    if (const auto config = config_at(clone_, "HEAD")) return config->name;
  } catch (const Error& error) {
    log_event(Severity::info, "project.unnamed", {{"why", error.what()}});
  }
  return "game";
}

std::vector<Branch> WatchedProject::branches(const Connection& db,
                                             const std::optional<std::string>& only_class) const {
  std::vector<Branch> own = list_branches(db);
  std::erase_if(own, [&](const Branch& one) {
    return one.project != settings_.name || one.deleted ||
           (only_class && one.machine_class != *only_class);
  });
  const std::vector<std::string>& classes = settings_.classes;
  std::ranges::stable_sort(own, {}, [&](const Branch& one) {
    return std::pair{rank_among(settings_.branches, one.name),
                     std::ranges::find(classes, one.machine_class) - classes.begin()};
  });
  return own;
}

bool WatchedProject::has_class(const std::string& machine_class) const {
  return std::ranges::count(settings_.classes, machine_class) > 0;
}

bool WatchedProject::outranks(const std::string& one, const std::string& other) const {
  return rank_among(settings_.branches, one) < rank_among(settings_.branches, other);
}

Tags WatchedProject::tags() const {
  const std::scoped_lock lock{tags_mutex_};
  return tags_;
}

void WatchedProject::read_tags() {
  Tags tags;
  for (const auto& [name, commit] : refs_in(clone_, "refs/tags")) tags[commit].push_back(name);
  if (const std::scoped_lock lock{tags_mutex_}; std::exchange(tags_, tags) == tags) return;
  // Open dashboards watch the count of writes.
  store_.write([](Connection&) {});
}

void WatchedProject::follow() {
  clone_.fetch();
  read_tags();
  std::map<std::string, std::string> tips = refs_in(clone_, "refs/heads");
  std::erase_if(tips, [&](const auto& tip) {
    return rank_among(settings_.branches, tip.first) == settings_.branches.size();
  });
  if (tips != recorded_tips_) {
    std::map<std::string, std::vector<Commit>> histories;
    for (const auto& [name, tip] : tips) {
      if (recorded_tips_ && recorded_tips_->contains(name) && recorded_tips_->at(name) == tip)
        continue;
      histories[name] = clone_.history(tip, remembered_commits);
    }
    store_.write([&](Connection& db) {
      for (const Branch& branch : branches(db)) {
        if (!tips.contains(branch.name) || !has_class(branch.machine_class))
          mark_deleted(db, branch);
      }
      for (const auto& [name, commits] : histories) {
        for (const std::string& machine_class : settings_.classes) {
          set_branch(db,
                     {.project = settings_.name,
                      .name = name,
                      .suite = settings_.suite,
                      .machine_class = machine_class},
                     commits);
        }
      }
      queue_measurements(db);
    });
    recorded_tips_ = tips;
    ++changes;
  }
  if (tips.empty()) throw Error{"the repository has no branch \"{}\" yet", settings_.branches[0]};
}

void WatchedProject::queue_measurements(Connection& db) const {
  std::set<std::string> within_reach;
  for (const Branch& branch : branches(db)) {
    for (const HistoryEntry& entry : history_of(db, branch, {.limit = settings_.depth})) {
      const std::string& commit = entry.commit.hash;
      within_reach.insert(commit);
      const JobRequest request{
          .project = settings_.name,
          .suite = branch.suite,
          .branch = branch.name,
          .head = commit,
          .priority = commit == branch.tip ? priority::tip : priority::backfill,
          .position = entry.position,
          .machine_class = branch.machine_class};
      // One of perfd's own that failed or was cancelled waits for somebody to retry it.
      const std::optional<Job> last = find_equivalent(db, request);
      const bool gave_up = last && last->requested_by.empty() &&
                           (last->state == JobState::failed || last->state == JobState::cancelled);
      const bool is_settled = gave_up || (last && !last->has_ended());
      if (!is_settled && !is_measured(db, commit, branch)) add_job(db, request);
    }
  }
  std::vector<Job> waiting = jobs_in_order(db, JobState::queued);
  // None of ours has been started here yet, so one that is marked as running was cut short.
  if (!has_tried_to_follow)
    std::ranges::copy(first_jobs(db, JobState::running, "", 1), std::back_inserter(waiting));
  for (Job& job : waiting) {
    if (job.project != settings_.name || job.kind != JobKind::measure ||
        !job.requested_by.empty() ||
        (within_reach.contains(job.head) && job.suite == settings_.suite)) {
      continue;
    }
    job.state = JobState::skipped;
    update_job(db, job);
  }
}

std::string WatchedProject::landing_of(const std::string& commit, const std::string& base,
                                       const std::string& head) const {
  std::vector<std::string> carriers = clone_.commits_between(commit, head);
  carriers.push_back(commit);
  std::string landing = head;
  for (const Commit& step : clone_.history(fmt::format("{}..{}", base, head), remembered_commits)) {
    if (std::ranges::find(carriers, step.hash) != carriers.end()) landing = step.hash;
  }
  return landing;
}

}  // namespace perfd
