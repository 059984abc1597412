// What `history_of` last gave for a few branches, kept up to date. It takes five lookups a commit,
// and is the same whichever case and metric are asked for.
#pragma once

#include <cstddef>
#include <list>
#include <memory>
#include <mutex>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "perfd/store/history.hpp"

namespace perfd {

struct SharedHistory {
  /// Oldest first.
  std::span<const HistoryEntry> entries;
  std::shared_ptr<const void> owner;
};

/// Safe to share among threads.
class HistoryCache {
 public:
  /// It learns of changes by triggers, which exist only on this connection.
  HistoryCache(const Store& store, Connection& writer);

  /// The newest `limit` commits, after every write that has returned. They may be newer than a
  /// snapshot that is already open, so open the one for their points afterwards.
  SharedHistory newest(const Branch& branch, const std::string& machine, std::size_t limit);

  /// For the writer, after each commit.
  void publish_changes();

 private:
  using Entries = std::vector<HistoryEntry>;

  struct Changes {
    std::set<std::string> commits;
    /// So much that it is as quick to read it all again.
    bool is_sweeping = false;

    void add(const std::string& commit);
    void add(const Changes& more);
  };
  struct Kept;

  std::shared_ptr<Kept> find_or_add(const Branch& branch, const std::string& machine);

  const Store& store_;
  /// Only the writer touches it.
  Changes unpublished_;
  std::mutex mutex_;
  /// The most recently used first.
  std::list<std::shared_ptr<Kept>> kept_;
};

}  // namespace perfd
