#include "perfd/store/history_cache.hpp"

#include <algorithm>
#include <array>
#include <tuple>
#include <utility>

#include <sqlite3.h>

#include "perfd/store/connection.hpp"

namespace perfd {
namespace {

/// Each takes about 4 MB for 10,000 commits.
constexpr std::size_t most_kept_histories = 8;
constexpr std::size_t most_single_changes = 200;

/// Every table that `history_of` reads, and the column that says whose entry a row bears on. With
/// none, it may bear on any.
constexpr std::array<std::pair<const char*, const char*>, 4> tables_of_history{
    {{"runs", "commit_hash"}, {"failures", "hash"}, {"commits", "hash"}, {"branch_commits", {}}}};

void add_triggers(Connection& writer, const char* table, const char* column) {
  for (const auto& [event, row] :
       {std::pair{"INSERT", "new"}, {"UPDATE", "old"}, {"UPDATE", "new"}, {"DELETE", "old"}}) {
    writer.database.exec(fmt::format(
        "CREATE TEMP TRIGGER {0}_{1}_{2} AFTER {1} ON main.{0} BEGIN SELECT note_change({3}); END",
        table, event, row, column != nullptr ? fmt::format("{}.{}", row, column) : "NULL"));
  }
}

/// The same entries, with those of `commits` read again. Others may still be using the old ones.
std::shared_ptr<const std::vector<HistoryEntry>> refreshed(
    const Connection& db, const Branch& branch, const std::string& machine,
    const std::set<std::string>& commits,
    const std::shared_ptr<const std::vector<HistoryEntry>>& entries) {
  std::shared_ptr<std::vector<HistoryEntry>> copy;
  for (const std::string& commit : commits) {
    const Position place = position_of(db, branch, commit).value_or(-1);
    const auto old = std::ranges::lower_bound(*entries, place, {}, &HistoryEntry::position);
    if (old == entries->end() || old->position != place || old->commit.hash != commit) continue;
    if (!copy) copy = std::make_shared<std::vector<HistoryEntry>>(*entries);
    (*copy)[old - entries->begin()] =
        history_of(db, branch, {.machine = machine, .oldest = place, .newest = place}).at(0);
  }
  return copy ? copy : entries;
}

}  // namespace

struct HistoryCache::Kept {
  /// All that `history_of` takes from its arguments, but for the range.
  using Key = std::tuple<Id, std::string, std::string, std::string>;

  Key key;
  /// Since `entries` were read. The cache's own mutex guards it.
  Changes changes;

  /// Held while they are read, so that only one reader does so.
  std::mutex reading;
  std::shared_ptr<const Entries> entries;
  std::size_t limit = 0;
};

HistoryCache::HistoryCache(const Store& store, Connection& writer) : store_{store} {
  const auto note_change = [](sqlite3_context* call, int, sqlite3_value** arguments) {
    Changes& changes = *static_cast<Changes*>(sqlite3_user_data(call));
    const auto* commit = reinterpret_cast<const char*>(sqlite3_value_text(arguments[0]));
    commit != nullptr ? changes.add(commit) : changes.add(Changes{.is_sweeping = true});
  };
  writer.database.createFunction("note_change", 1, false, &unpublished_, note_change);
  for (const auto& [table, column] : tables_of_history) add_triggers(writer, table, column);
}

SharedHistory HistoryCache::newest(const Branch& branch, const std::string& machine,
                                   std::size_t limit) {
  const std::shared_ptr<Kept> kept = find_or_add(branch, machine);
  const std::scoped_lock reading{kept->reading};
  // Taken before the snapshot begins, which therefore has them all.
  Changes changes;
  {
    const std::scoped_lock lock{mutex_};
    std::swap(changes, kept->changes);
  }
  // Should a read fail, there are then no entries to mistake for fresh ones.
  std::shared_ptr<const Entries> entries = std::move(kept->entries);
  if (!entries || changes.is_sweeping || limit > kept->limit) {
    entries = std::make_shared<const Entries>(
        store_.read(history_of, branch, HistoryRange{.machine = machine, .limit = limit}));
    kept->limit = limit;
  } else if (!changes.commits.empty()) {
    entries = store_.read(refreshed, branch, machine, changes.commits, entries);
  }
  kept->entries = entries;
  return {std::span{*entries}.last(std::min(limit, entries->size())), entries};
}

void HistoryCache::publish_changes() {
  const std::scoped_lock lock{mutex_};
  for (const std::shared_ptr<Kept>& kept : kept_) kept->changes.add(unpublished_);
  unpublished_ = {};
}

std::shared_ptr<HistoryCache::Kept> HistoryCache::find_or_add(const Branch& branch,
                                                              const std::string& machine) {
  const Kept::Key key{branch.id, branch.suite, branch.machine_class, machine};
  const std::scoped_lock lock{mutex_};
  if (const auto known = std::ranges::find(kept_, key, &Kept::key); known != kept_.end()) {
    kept_.splice(kept_.begin(), kept_, known);
  } else {
    if (kept_.size() == most_kept_histories) kept_.pop_back();
    kept_.emplace_front(std::make_shared<Kept>())->key = key;
  }
  return kept_.front();
}

void HistoryCache::Changes::add(const std::string& commit) {
  is_sweeping |= commits.size() >= most_single_changes;
  if (!is_sweeping) commits.insert(commit);
}

void HistoryCache::Changes::add(const Changes& more) {
  is_sweeping |= more.is_sweeping;
  for (const std::string& commit : more.commits) add(commit);
}

}  // namespace perfd
