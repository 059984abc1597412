#include "perfd/store/store.hpp"

#include <SQLiteCpp/Database.h>

#include "perfd/formats/run_file.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/runs.hpp"

namespace perfd {
namespace {

using Points = std::vector<std::optional<double>>;

Run run_of(const std::string& commit, double frame_ms) {
  Run run = stored_run(rounds_at({frame_ms}));
  run.commit = commit;
  run.game.renderer = "GPU";
  return run;
}

RunId add(Store& store, const Run& run, RunSource source = RunSource::measured) {
  return store.add_run(run, serialize_run(run), source);
}

class Stored : public testing::Test {
 protected:
  Stored() { store.set_branch({{{"c"}, {"b"}, {"a"}}}); }

  Points medians(const std::string& machine = "") const {
    return store.history({"frame_ms.median", machine, 10}).lines.at(0).values;
  }

  const ScratchFolder folder;
  Store store{folder / "perfd.db"};
};

TEST_F(Stored, ARunComesBackWholeAndIsKeptOnce) {
  const perfd::Run run = run_of("'); DROP TABLE runs; --", 4);
  const RunId id = add(store, run);
  EXPECT_EQ(add(store, run), id);
  const Store reopened{folder / "perfd.db"};
  EXPECT_EQ(reopened.run_file(id), serialize_run(run));
  ASSERT_EQ(reopened.runs(10).size(), 1U);
  EXPECT_EQ(reopened.runs(10)[0].commit, run.commit);
  EXPECT_EQ(reopened.run_file(id + 1), std::nullopt);
}

TEST_F(Stored, HistoryHasGapsWhereCommitsHaveNoRun) {
  add(store, run_of("c", 6));
  add(store, run_of("a", 4));
  store.record_failure("b", "no such file");
  EXPECT_EQ(medians(), (Points{4, std::nullopt, 6}));
  EXPECT_EQ(store.history({"frame_ms.median", "", 2}).entries.at(0).failure, "no such file");
  EXPECT_EQ(store.unmeasured_commits(10), std::vector<std::string>{"b"});
  EXPECT_TRUE(store.unmeasured_commits(1).empty());
}

TEST_F(Stored, HistoryKeepsOutOtherMachinesAndDirtyTrees) {
  add(store, run_of("a", 4));
  add(store, run_of("a", 5), RunSource::uploaded);
  perfd::Run dirty = run_of("b", 50);
  dirty.dirty = true;
  add(store, dirty, RunSource::uploaded);
  perfd::Run laptop = run_of("c", 90);
  laptop.game.renderer = "laptop";
  add(store, laptop, RunSource::uploaded);
  EXPECT_EQ(medians(), (Points{4, std::nullopt, std::nullopt}));
  EXPECT_EQ(medians("laptop"), (Points{std::nullopt, std::nullopt, 90}));
}

TEST_F(Stored, AForcePushLosesNoRun) {
  const RunId id = add(store, run_of("c", 6));
  add(store, run_of("a", 4));
  store.set_branch({{{"d"}, {"a"}}});
  EXPECT_EQ(medians(), (Points{4, std::nullopt}));
  EXPECT_TRUE(store.run_file(id).has_value());
}

TEST_F(Stored, ANewerOrForeignDatabaseIsRefused) {
  SQLite::Database{folder / "perfd.db", SQLite::OPEN_READWRITE}.exec("PRAGMA user_version = 999");
  EXPECT_TRUE(contains(error_of([&] { Store{folder / "perfd.db"}; }), "upgrade perfd"));
  SQLite::Database{folder / "other.db", SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE}.exec(
      "CREATE TABLE saves (slot)");
  EXPECT_TRUE(contains(error_of([&] { Store{folder / "other.db"}; }), "not a perfd database"));
}

}  // namespace
}  // namespace perfd
