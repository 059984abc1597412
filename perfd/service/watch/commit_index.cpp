#include "perfd/service/watch/commit_index.hpp"

#include <algorithm>
#include <ranges>
#include <set>

namespace perfd {

CommitIndex::CommitIndex(Repository clone, std::size_t limit, std::span<const Tip> tips,
                         const Tags& tags)
    : clone_{std::move(clone)} {
  for (Repository::LogEntry& entry : clone_.all_commits(limit)) {
    KnownCommit& commit =
        *commits_.emplace_back(std::make_shared<KnownCommit>(KnownCommit{std::move(entry)}));
    places_[commit.hash] = commits_.size() - 1;
    if (tags.contains(commit.hash)) commit.tags = tags.at(commit.hash);
  }
  for (const Tip& tip : tips) claim_for(tip);
}

KnownCommit* CommitIndex::unclaimed(std::string_view hash) const {
  const auto place = places_.find(hash);
  if (place == places_.end() || !commits_[place->second]->branch.empty()) return nullptr;
  return commits_[place->second].get();
}

void CommitIndex::claim_for(const Tip& tip) {
  std::vector<const KnownCommit*> first_parents;
  for (const KnownCommit* next = unclaimed(tip.commit); next != nullptr;
       next = next->parents.empty() ? nullptr : unclaimed(next->parents.front()))
    first_parents.push_back(next);

  // Oldest first, so that each is left with only what it merged.
  for (const KnownCommit* landing : std::views::reverse(first_parents)) {
    for (std::vector<std::string_view> waiting{landing->hash}; !waiting.empty();) {
      KnownCommit* commit = unclaimed(waiting.back());
      waiting.pop_back();
      if (commit == nullptr) continue;
      commit->branch = tip.branch;
      commit->landed_in = landing->hash;
      waiting.insert(waiting.end(), commit->parents.begin(), commit->parents.end());
    }
  }
}

SharedCommit CommitIndex::find(const std::string& hash) const {
  const auto place = places_.find(hash);
  return place != places_.end() ? commits_[place->second] : nullptr;
}

std::vector<SharedCommit> CommitIndex::matching(const Search& search) const {
  std::vector<SharedCommit> found;
  for (const auto& commit : commits_) {
    if (search.matches(*commit, commit->tags)) found.push_back(commit);
  }
  const std::vector<std::string>& words = search.words();
  if (words.size() == 1 && is_hash_prefix(words[0]) && places_of(words[0]).empty())
    add_from_git(found, words);
  return found;
}

std::vector<SharedCommit> CommitIndex::starting_with(std::span<const std::string> prefixes) const {
  std::set<std::size_t> places;
  std::vector<std::string> missing;
  for (const std::string& prefix : prefixes) {
    const std::vector<std::size_t> some = places_of(prefix);
    places.insert(some.begin(), some.end());
    if (some.empty()) missing.push_back(prefix);
  }
  std::vector<SharedCommit> found;
  found.reserve(places.size());
  for (const std::size_t place : places) found.push_back(commits_[place]);
  add_from_git(found, missing);
  return found;
}

std::vector<std::size_t> CommitIndex::places_of(const std::string& prefix) const {
  std::vector<std::size_t> places;
  for (auto next = places_.lower_bound(prefix);
       next != places_.end() && next->first.starts_with(prefix); ++next)
    places.push_back(next->second);
  return places;
}

void CommitIndex::add_from_git(std::vector<SharedCommit>& found,
                               std::span<const std::string> prefixes) const {
  for (Repository::LogEntry& entry : clone_.commits_with(prefixes)) {
    const auto older = std::ranges::find_if(
        found, [&](const SharedCommit& one) { return one->committed_at < entry.committed_at; });
    found.insert(older, std::make_shared<const KnownCommit>(KnownCommit{std::move(entry)}));
  }
}

}  // namespace perfd
