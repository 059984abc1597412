// Finding commits and scenes, and the rows of a list that are about them.
#include <algorithm>
#include <ranges>
#include <set>

#include "perfd/formats/run_file.hpp"
#include "perfd/http/api.hpp"
#include "perfd/http/chart.hpp"
#include "perfd/support/text.hpp"

namespace perfd::http {
namespace {

constexpr std::size_t max_search_bytes = 200;

Search search_of(const Request& request) {
  const std::string text = parameter(request, "q");
  if (text.size() > max_search_bytes)
    throw Refusal{400, "q has {} bytes; expected up to {}", text.size(), max_search_bytes};
  return Search{text};
}

std::vector<std::string> hashes_of(const Request& request) {
  std::vector<std::string> hashes = list_parameter(request, "hashes");
  for (const std::string& hash : hashes) {
    if (is_hash_prefix(hash)) continue;
    throw Refusal{400, "hashes has \"{}\"; expected 4 or more of 0-9 and a-f", abridged(hash, 100)};
  }
  return hashes;
}

/// The one that is named, or else all.
std::vector<WatchedProject*> projects_of(Service& service, const Request& request) {
  const std::string name = parameter(request, "project");
  if (!name.empty()) return {&project_named(service, name)};
  std::vector<WatchedProject*> all;
  for (WatchedProject& project : service.projects) all.push_back(&project);
  return all;
}

struct FoundCommit {
  const WatchedProject* project;
  SharedCommit commit;
  Id run = 0;
};

std::vector<FoundCommit> commits_of_projects(Service& service, const Request& request) {
  const Search search = search_of(request);
  const std::vector<std::string> hashes = hashes_of(request);
  const std::vector<WatchedProject*> projects = projects_of(service, request);
  std::vector<FoundCommit> found;
  for (WatchedProject* project : projects) {
    const auto index = project->commits();
    for (SharedCommit& commit :
         hashes.empty() ? index->matching(search) : index->starting_with(hashes)) {
      if (search.matches(*commit, commit->tags)) found.push_back({project, std::move(commit)});
    }
  }
  if (projects.size() == 1) return found;

  // Projects may share a repository, and a page is asked for by a hash alone.
  std::set<std::string> seen;
  std::erase_if(found,
                [&](const FoundCommit& one) { return !seen.insert(one.commit->hash).second; });
  std::ranges::stable_sort(found, {},
                           [](const FoundCommit& one) { return -one.commit->committed_at; });
  return found;
}

std::vector<FoundCommit> measured_commits(Service& service, const Request& request) {
  const Search search = search_of(request);
  const std::vector<std::string> hashes = hashes_of(request);
  WatchedProject& project = project_named(service, parameter(request, "project"));
  const Branch branch = service.store.read(branch_of, project, request);
  const SharedHistory history = service.store.histories().newest(
      branch, service.store.read(machine_of, branch, request), INT64_MAX);
  const auto index = project.commits();
  std::vector<FoundCommit> found;
  for (const HistoryEntry& entry : std::views::reverse(history.entries)) {
    const auto starts_it = [&](const std::string& hash) {
      return entry.commit.hash.starts_with(hash);
    };
    if (entry.run == 0 || (!hashes.empty() && std::ranges::none_of(hashes, starts_it))) continue;
    SharedCommit commit = index->find(entry.commit.hash);
    // The branch has been deleted.
    if (!commit) commit = std::make_shared<const KnownCommit>(KnownCommit{{entry.commit}});
    if (search.matches(*commit, commit->tags))
      found.push_back({&project, std::move(commit), entry.run});
  }
  return found;
}

std::span<const FoundCommit> page_of(std::span<const FoundCommit> found, const Request& request) {
  if (const std::string before = parameter(request, "before"); !before.empty()) {
    const auto last = std::ranges::find_if(
        found, [&](const FoundCommit& one) { return one.commit->hash.starts_with(before); });
    if (last == found.end())
      throw Refusal{400, "before is \"{}\", which is not in this list", abridged(before, 100)};
    found = {last + 1, found.end()};
  }
  return found.first(std::min(found.size(), limit_of(request)));
}

std::set<Case> cases_ever_played(const Store& store, const Branch& branch) {
  constexpr std::size_t most_commits = 10'000;
  const SharedHistory history = store.histories().newest(branch, branch.machine, most_commits);
  return store.read(cases_played, history.entries);
}

}  // namespace

Response get_commits(Service& service, const Request& request) {
  const std::vector<FoundCommit> found = flag_parameter(request, "measured")
                                             ? measured_commits(service, request)
                                             : commits_of_projects(service, request);
  Json list = Json::array();
  for (const auto& [project, commit, run] : page_of(found, request)) {
    Json& json = list.emplace_back(static_cast<const Commit&>(*commit));
    json.update({{"project", project->settings().name},
                 {"branch", text_or_null(commit->branch)},
                 {"landed_in", text_or_null(commit->landed_in)},
                 {"tags", commit->tags},
                 {"parents", commit->parents}});
    if (run != 0) json["run"] = run;
  }
  return json_response({{"commits", std::move(list)}});
}

Response get_scenes(Service& service, const Request& request) {
  const Search search = search_of(request);
  Json list = Json::array();
  for (const WatchedProject* project : projects_of(service, request)) {
    std::set<std::string> seen;
    for (const Branch& branch :
         service.store.read([&](auto& db) { return project->branches(db); })) {
      for (const Case& subject : cases_ever_played(service.store, branch)) {
        const bool is_of_scene = search.matches(subject.scene);
        // Or any number would match most cases.
        const bool is_of_case = Search{subject.scene}.matches(parameter(request, "q")) &&
                                search.matches(to_string(subject));
        if (!(is_of_scene || is_of_case) || !seen.insert(subject.scene).second) continue;
        list.push_back(is_of_scene ? Json{{"scene", subject.scene}} : case_fields(subject));
        list.back().update({{"project", branch.project},
                            {"branch", branch.name},
                            {"class", text_or_null(branch.machine_class)}});
      }
    }
  }
  return json_response({{"scenes", std::move(list)}});
}

ListFilter list_filter_of(Service& service, const Request& request) {
  const Search search = search_of(request);
  ListFilter filter{
      .project = parameter(request, "project"),
      .machine_class = parameter(request, "class"),
      .commit = parameter(request, "commit"),
      .words = search.words(),
      .before = number_parameter(request, "before", {.fallback = INT64_MAX, .least = 1}),
      .limit = limit_of(request)};
  if (filter.words.empty()) return filter;
  // Of every project, since an upload may have a name of its own for one.
  for (WatchedProject& project : service.projects) {
    for (const SharedCommit& commit : project.commits()->matching(search))
      filter.commits_with_words.push_back(commit->hash);
  }
  return filter;
}

}  // namespace perfd::http
