#include "perfd/driver/commit_graph.hpp"

#include <algorithm>
#include <ranges>

namespace perfd {
namespace {

/// `from`, and all that its links lead to.
std::set<std::string> reach(const CommitGraph::Parents& links, std::vector<std::string> from) {
  std::set<std::string> reached;
  while (!from.empty()) {
    const std::string commit = std::move(from.back());
    from.pop_back();
    const auto next = links.find(commit);
    if (reached.insert(commit).second && next != links.end())
      from.insert(from.end(), next->second.begin(), next->second.end());
  }
  return reached;
}

}  // namespace

CommitGraph::CommitGraph(Span span, Parents parents)
    : span_{std::move(span)}, parents_{std::move(parents)} {
  Parents children;
  for (const auto& [commit, own] : parents_) {
    for (const std::string& parent : own) children[parent].push_back(commit);
  }
  const std::set<std::string> descendants = reach(children, {span_.base});
  if (!has(span_.head) || !descendants.contains(span_.head)) return;
  for (trunk_ = {span_.head}; trunk_.back() != span_.base;) {
    trunk_.push_back(*std::ranges::find_if(parents_.at(trunk_.back()), [&](const auto& parent) {
      return descendants.contains(parent);
    }));
  }
  std::ranges::reverse(trunk_);
}

bool CommitGraph::touches(const std::string& commit) const {
  return has(commit) || std::ranges::any_of(std::views::values(parents_), [&](const auto& own) {
           return std::ranges::count(own, commit) > 0;
         });
}

Span CommitGraph::landing_of(const std::string& commit) const {
  const auto landing = std::partition_point(trunk_.begin() + 1, trunk_.end() - 1, [&](auto& one) {
    return !ancestry_of({&one, 1}).contains(commit);
  });
  return {*(landing - 1), *landing};
}

std::vector<Chain> CommitGraph::branches_of(const std::string& merge,
                                            std::span<const std::string> known) const {
  std::set<std::string> seen = ancestry_of(known);
  const auto is_new = [&](const std::string& commit) {
    return has(commit) && !seen.contains(commit);
  };
  std::vector<Chain> chains;
  for (const std::string& tip : parents_.at(merge)) {
    chains.push_back({tip});
    for (std::string commit = tip; is_new(commit) && !parents_.at(commit).empty();) {
      const std::vector<std::string>& own = parents_.at(commit);
      if (own.size() > 1 && std::none_of(own.begin() + 1, own.end(), is_new)) chains.emplace_back();
      commit = chains.back().emplace_back(own.front());
    }
    seen.merge(ancestry_of({&tip, 1}));
  }
  std::erase_if(chains, [](const Chain& chain) { return chain.size() < 2; });
  for (Chain& chain : chains) std::ranges::reverse(chain);
  std::ranges::reverse(chains);
  return chains;
}

std::set<std::string> CommitGraph::ancestry_of(std::span<const std::string> commits) const {
  return reach(parents_, {commits.begin(), commits.end()});
}

}  // namespace perfd
