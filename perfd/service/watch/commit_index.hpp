// Every commit of a clone's branches and tags, for searches. The store has only the first parents
// of the followed branches, and a culprit or a pull request's commit is often none of those.
#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "perfd/git/repository.hpp"
#include "perfd/model/search.hpp"

namespace perfd {

/// Their names, by the commit.
using Tags = std::map<std::string, std::vector<std::string>>;

struct KnownCommit : Repository::LogEntry {
  /// The first that has it. Empty if none has.
  std::string branch;
  /// The merge that brought it into that branch, or else itself.
  std::string landed_in;
  std::vector<std::string> tags;
};
using SharedCommit = std::shared_ptr<const KnownCommit>;

/// It never changes, and so is safe to share among threads.
class CommitIndex {
 public:
  struct Tip {
    std::string branch, commit;
  };
  /// Of the newest `limit` commits. `tips` are in the order in which they claim them.
  CommitIndex(Repository clone, std::size_t limit, std::span<const Tip> tips, const Tags& tags);

  /// By its full hash. Null if it is not in the index.
  SharedCommit find(const std::string& hash) const;

  // These two give the newest first. They ask git about a hash that no branch or tag has any more.

  std::vector<SharedCommit> matching(const Search& search) const;
  std::vector<SharedCommit> starting_with(std::span<const std::string> prefixes) const;

 private:
  void claim_for(const Tip& tip);
  /// Null if it is not in the index, or a branch has claimed it.
  KnownCommit* unclaimed(std::string_view hash) const;
  /// Of those whose hash starts with it.
  std::vector<std::size_t> places_of(const std::string& prefix) const;
  void add_from_git(std::vector<SharedCommit>& found, std::span<const std::string> prefixes) const;

  Repository clone_;
  std::vector<std::shared_ptr<KnownCommit>> commits_;
  std::map<std::string_view, std::size_t> places_;
};

}  // namespace perfd
