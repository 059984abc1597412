#include <fmt/format.h>

#include "perfd/formats/run_file.hpp"
#include "perfd/store/history_cache.hpp"
#include "perfd/store/runs.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/runs.hpp"

namespace perfd {
namespace {

/// What the caches give must be what the tables give, whatever has been written since.
class StoredAtLength : public testing::Test {
 protected:
  static std::string commit_at(int number) { return fmt::format("{:040}", number); }

  void push_up_to(int count) {
    std::vector<Commit> commits;
    while (count > 0) commits.push_back({commit_at(--count)});
    branch = store.write([&](auto& db) { return set_branch(db, {0, "game", "main"}, commits); });
  }

  /// Every third has one more case, and every seventh is left out.
  void measure(int first, int end, double offset = 0) {
    perfd::Run run = stored_run(rounds_at({1}));
    run.commit = commit_at(0);
    PreparedRun prepared{serialize_run(run), "it"};
    store.write([&](Connection& db) {
      for (int number = first; number < end; ++number) {
        if (number % 7 == 6) continue;
        prepared.run.commit = commit_at(number);
        prepared.digest = fmt::format("{} {}", number, offset);
        prepared.points = {{"ms", {{horde(), Point{offset + number}}}}};
        if (number % 3 == 2) prepared.points["ms"][horde(10)] = {-offset - number};
        add_run(db, prepared, {RunSource::measured});
      }
    });
  }

  static std::string describe(const Connection& db, std::span<const HistoryEntry> entries) {
    std::string text;
    for (const HistoryEntry& entry : entries)
      text += fmt::format("{} {} {}\n", entry.commit.hash, entry.run, entry.failure);
    for (const CaseFilter& wanted :
         {CaseFilter{any_case}, {[](auto& one) { return one == horde(10); }}}) {
      for (const auto& [subject, line] : lines_of(db, entries, "ms", wanted)) {
        for (const auto& point : line) text += point ? fmt::format("{} ", point->raw) : "- ";
      }
    }
    return text;
  }

  /// The writer has neither cache.
  bool is_fresh(std::size_t limit = 1000) {
    const SharedHistory cached = store.histories().newest(branch, "", limit);
    return store.read(describe, cached.entries) == store.write([&](const Connection& db) {
      return describe(db, history_of(db, branch, {.limit = limit}));
    });
  }

  const ScratchFolder folder;
  Store store{folder / "perfd.db"};
  Branch branch;
};

TEST_F(StoredAtLength, AHistoryFollowsEveryKindOfWrite) {
  push_up_to(500);
  measure(0, 400);
  EXPECT_TRUE(is_fresh(10));
  EXPECT_TRUE(is_fresh());
  EXPECT_TRUE(is_fresh(300));
  measure(400, 500);
  EXPECT_TRUE(is_fresh());
  measure(3, 5, 0.5);
  EXPECT_TRUE(is_fresh());
  measure(0, 300, 0.25);
  EXPECT_TRUE(is_fresh());
  for (const bool is_set : {true, false}) {
    store.write([&](Connection& db) { set_excluded(db, 300, is_set); });
    EXPECT_TRUE(is_fresh());
    store.write([&](Connection& db) { set_failure(db, commit_at(6), "", is_set ? "why" : ""); });
    EXPECT_TRUE(is_fresh());
  }
  for (const int commits : {501, 450}) {
    push_up_to(commits);
    EXPECT_TRUE(is_fresh());
  }
}

TEST_F(StoredAtLength, AHistoryThatIsBeingReadDoesNotChange) {
  push_up_to(3);
  const SharedHistory before = store.histories().newest(branch, "", 100);
  measure(0, 3);
  EXPECT_EQ(store.histories().newest(branch, "", 100).entries.back().run, 3);
  EXPECT_EQ(before.entries.back().run, 0);
  EXPECT_EQ(store.histories().newest(branch, "another machine", 100).entries.back().run, 0);
}

}  // namespace
}  // namespace perfd
