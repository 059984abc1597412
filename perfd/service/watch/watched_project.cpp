#include "perfd/service/watch/watched_project.hpp"

#include <algorithm>
#include <functional>
#include <ranges>

#include <fnmatch.h>

#include "perfd/git/harness.hpp"
#include "perfd/service/jobs/job_spec.hpp"
#include "perfd/support/collect.hpp"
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
  default_branch_ = clone_.git_line({"branch", "--show-current"});
  if (settings_.branches.empty()) settings_.branches = {default_branch_};
  if (settings_.commit_url.empty()) settings_.commit_url = forge_commit_url(settings_.repository);
  if (settings_.name.empty()) settings_.name = default_name();
  // Jobs go on even if no fetch succeeds.
  find_lender(read_refs());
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
    return std::pair{rank_of(one.name),
                     std::ranges::find(classes, one.machine_class) - classes.begin()};
  });
  return own;
}

bool WatchedProject::has_class(const std::string& machine_class) const {
  return std::ranges::count(settings_.classes, machine_class) > 0;
}

std::pair<std::size_t, bool> WatchedProject::rank_of(const std::string& branch) const {
  return {rank_among(settings_.branches, branch), branch != default_branch_};
}

SharedConfig WatchedProject::config_of(const std::string& commit) {
  SharedConfig own = configs_.at(commit);
  return own->text.empty() ? lender().config : own;
}

Lender WatchedProject::lender() const {
  const std::scoped_lock lock{mutex_};
  return lender_;
}

Tags WatchedProject::tags() const {
  const std::scoped_lock lock{mutex_};
  return tags_;
}

std::string WatchedProject::first_result(Id branch) const {
  const std::scoped_lock lock{mutex_};
  return first_results_.contains(branch) ? first_results_.at(branch) : "";
}

void WatchedProject::set_first_result(Id branch, std::string commit) {
  const std::scoped_lock lock{mutex_};
  first_results_[branch] = std::move(commit);
}

std::shared_ptr<const CommitIndex> WatchedProject::commits() {
  const std::scoped_lock lock{index_mutex_};
  if (index_) return index_;
  std::vector<CommitIndex::Tip> tips;
  tips.reserve(all_tips_.size());
  for (const auto& [branch, commit] : all_tips_) tips.push_back({branch, commit});
  std::ranges::stable_sort(tips, std::bind_front(&WatchedProject::outranks, this),
                           &CommitIndex::Tip::branch);
  return index_ = std::make_shared<const CommitIndex>(clone_, remembered_commits, tips, tags());
}

std::map<std::string, std::string> WatchedProject::read_refs() {
  std::map<std::string, std::string> tips = refs_in(clone_, "refs/heads");
  Tags tags;
  for (const auto& [name, commit] : refs_in(clone_, "refs/tags")) tags[commit].push_back(name);
  bool have_tags_moved = false;
  {
    const std::scoped_lock lock{index_mutex_, mutex_};
    have_tags_moved = std::exchange(tags_, tags) != tags;
    if (std::exchange(all_tips_, tips) != tips || have_tags_moved) index_.reset();
  }
  // Open dashboards watch the count of writes.
  if (have_tags_moved) store_.write([](Connection&) {});

  std::erase_if(tips, [&](const auto& tip) {
    return rank_among(settings_.branches, tip.first) == settings_.branches.size();
  });
  return tips;
}

void WatchedProject::find_lender(const std::map<std::string, std::string>& tips) {
  std::vector<std::string> names = collect(std::views::keys(tips));
  std::ranges::stable_sort(names, std::bind_front(&WatchedProject::outranks, this));
  std::vector<std::string> commits = collect(names, [&](auto& name) { return tips.at(name); });
  if (!settings_.harness_from.empty()) {
    const std::optional<std::string> named = clone_.find_commit(settings_.harness_from);
    commits = named ? std::vector{*named} : std::vector<std::string>{};
  }
  if (commits == possible_lenders_) return;
  Lender lender = choose_lender(clone_, commits, settings_.suite);
  possible_lenders_ = std::move(commits);
  const std::scoped_lock lock{mutex_};
  if (std::exchange(lender_, lender).digest != lender.digest) ++changes;
}

void WatchedProject::follow() {
  clone_.fetch();
  const std::map<std::string, std::string> tips = read_refs();
  find_lender(tips);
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
    });
    recorded_tips_ = tips;
    ++changes;
  }
  if (tips.empty()) throw Error{"the repository has no branch \"{}\" yet", settings_.branches[0]};
  if (!settings_.harness_from.empty() && lender().commit.empty())
    throw Error{"harness_from is \"{}\", which is no commit with a perf.toml",
                settings_.harness_from};
}

}  // namespace perfd
