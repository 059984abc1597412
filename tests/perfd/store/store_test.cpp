#include <random>

#include <SQLiteCpp/SQLiteCpp.h>
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "perfd/formats/run_file.hpp"
#include "perfd/store/blob.hpp"
#include "perfd/store/history.hpp"
#include "perfd/store/job_logs.hpp"
#include "perfd/store/migrations.hpp"
#include "perfd/store/packing.hpp"
#include "perfd/store/runs.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/runs.hpp"

namespace perfd {
namespace {

using Medians = std::vector<std::optional<double>>;

std::string hash_of(char digit) {
  return std::string(40, digit);
}

Run run_of(char commit, double frame_ms) {
  Run run = stored_run(rounds_at({frame_ms}));
  run.commit = hash_of(commit);
  run.game.renderer = "GPU";
  return run;
}

/// `commits` are digits, newest first.
Branch push(Store& store, std::string_view commits) {
  std::vector<Commit> history;
  for (const char digit : commits) history.push_back({hash_of(digit)});
  return store.write([&](Connection& db) { return set_branch(db, {0, "game", "main"}, history); });
}

Medians medians_in(const Store& store, const Branch& branch, const HistoryRange& range) {
  return store.read([&](const Connection& db) {
    const auto lines =
        lines_of(db, history_of(db, branch, range), "frame_ms.median", [](auto&) { return true; });
    Medians values;
    for (const auto& point : lines.at(horde()))
      values.push_back(point ? std::optional{point->raw} : std::nullopt);
    return values;
  });
}

class Stored : public testing::Test {
 protected:
  Id add(const perfd::Run& run, RunSource source = RunSource::measured) {
    const PreparedRun prepared{serialize_run(run), "it"};
    return store.write([&](Connection& db) { return add_run(db, prepared, {source}); });
  }
  Medians medians(const std::string& machine = "GPU") const {
    return medians_in(store, branch, {machine});
  }
  RunListing listing(Id id) const {
    return store.read([&](const Connection& db) { return find_run(db, id).value(); });
  }

  const ScratchFolder folder;
  Store store{folder / "perfd.db"};
  Branch branch = push(store, "cba");
};

TEST_F(Stored, ARunComesBackWholeAndIsKeptOnce) {
  perfd::Run run = run_of('a', 4.125);
  run.label = "'); DROP TABLE runs; --";
  const Id id = add(run);
  EXPECT_EQ(add(run), id);
  Store{folder / "perfd.db"}.read([&](const Connection& db) {
    EXPECT_EQ(run_file(db, id), serialize_run(run));
    ASSERT_EQ(list_runs(db, {}).size(), 1U);
    EXPECT_EQ(list_runs(db, {})[0].label, run.label);
    EXPECT_EQ(run_file(db, id + 1), std::nullopt);
  });
}

TEST_F(Stored, AWriteThatThrowsLeavesNothing) {
  const PreparedRun prepared{serialize_run(run_of('a', 4)), "it"};
  const auto add_and_throw = [&](Connection& db) {
    add_run(db, prepared, {});
    throw Error{"no"};
  };
  EXPECT_EQ(error_of([&] { store.write(add_and_throw); }), "no");
  EXPECT_TRUE(store.read([](const Connection& db) { return list_runs(db, {}); }).empty());
}

TEST_F(Stored, AWindowCountsCommitsOrResults) {
  add(run_of('c', 6));
  add(run_of('a', 4));
  EXPECT_EQ(medians(), (Medians{4, std::nullopt, 6}));
  EXPECT_EQ(medians_in(store, branch, {"GPU", 2}), (Medians{std::nullopt, 6}));
  EXPECT_EQ(medians_in(store, branch, {.machine = "GPU", .limit = 2, .results_only = true}),
            (Medians{4, 6}));
}

TEST_F(Stored, HistoryKeepsOutOtherMachinesSuitesAndDirtyTrees) {
  add(run_of('a', 4));
  add(run_of('a', 5), RunSource::uploaded);
  add(run_of('b', 40), RunSource::compared);
  perfd::Run dirty = run_of('b', 50);
  dirty.dirty = true;
  add(dirty, RunSource::uploaded);
  perfd::Run other_suite = run_of('b', 60);
  other_suite.suite = "huge";
  add(other_suite, RunSource::uploaded);
  perfd::Run laptop = run_of('c', 90);
  laptop.game.renderer = "laptop";
  add(laptop, RunSource::uploaded);
  EXPECT_EQ(medians(), (Medians{4, std::nullopt, std::nullopt}));
  EXPECT_EQ(medians("laptop"), (Medians{std::nullopt, std::nullopt, 90}));
}

TEST_F(Stored, AForcePushOrphansARunUntilItIsUndone) {
  const Id id = add(run_of('c', 6));
  add(run_of('a', 4));
  push(store, "da");
  EXPECT_EQ(medians(), (Medians{4, std::nullopt}));
  EXPECT_TRUE(listing(id).orphaned);
  push(store, "cba");
  EXPECT_EQ(medians(), (Medians{4, std::nullopt, 6}));
  EXPECT_FALSE(listing(id).orphaned);
}

TEST_F(Stored, ANewerOrForeignDatabaseIsRefused) {
  SQLite::Database{folder / "perfd.db", SQLite::OPEN_READWRITE}.exec("PRAGMA user_version = 999");
  EXPECT_TRUE(contains(error_of([&] { Store{folder / "perfd.db"}; }), "upgrade perfd"));
  SQLite::Database{folder / "other.db", SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE}.exec(
      "CREATE TABLE saves (slot)");
  EXPECT_TRUE(contains(error_of([&] { Store{folder / "other.db"}; }), "not a perfd database"));
}

TEST(JobLogs, OneBytePastTwiceTheLimitLeavesOnlyTheEnd) {
  constexpr std::size_t limit = std::size_t{256} << 10U;
  LogTail log;
  log.append(std::string(2 * limit, 'a'));
  EXPECT_EQ(log.skipped_bytes, 0);
  log.append("z");
  EXPECT_EQ(log.skipped_bytes, limit + 1);
  EXPECT_TRUE(log.text == std::string(limit - 1, 'a') + 'z');
}

TEST(Migrations, TheFirstSchemaOpensWhole) {
  const ScratchFolder folder;
  const std::string file = serialize_run(run_of('a', 4.00000001));
  {
    SQLite::Database old{folder / "perfd.db", SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE};
    migrate(old, 1);
    old.exec(fmt::format(R"sql(
      INSERT INTO commits VALUES ('{0}', 1, 'test', 5, 'Start', NULL), ('{1}', 2, 'test', 6, 'Break', 'no compiler');
      INSERT INTO runs VALUES (7, 'digest', 'game', '', 'old', '{0}', 0, 'GPU', '2026-01-01T00:00:00Z', 1);
      INSERT INTO series VALUES (1, 'frame_ms.median', 'horde', 320, 180, 100);
      INSERT INTO points VALUES (1, 7, 4.00000001);
      INSERT INTO run_files VALUES (7, x'{2:02x}'))sql",
                         hash_of('a'), hash_of('b'),
                         fmt::join(std::as_bytes(std::span<const char>{compress(file)}), "")));
  }
  Store store{folder / "perfd.db"};
  const Branch branch = push(store, "ba");
  EXPECT_EQ(medians_in(store, branch, {"GPU"}), (Medians{4.00000001, std::nullopt}));
  store.read([&](const Connection& db) {
    EXPECT_EQ(run_file(db, 7), file);
    EXPECT_EQ(find_run(db, 7)->source, RunSource::uploaded);
    EXPECT_EQ(history_of(db, branch, {}).at(1).failure, "no compiler");
  });
}

TEST(Packing, KeysAndCasesMayComeInAnyOrder) {
  const std::string round =
      R"({"scopes": {"z": [3, 4.5], "a": [5, 6]}, "channels": {"frame_ms": [1, 2], "calls": [7, 8]}})";
  const std::string text = fmt::format(
      R"({{"cases": [{{"one_core_rounds": [{0}], "scene": "z", "size": "1x1", "rounds": [{0}, {0}]}},
                     {{"scene": "a", "size": "1x1", "rounds": [{{"channels": {{"frame_ms": [9]}}}}]}}],
           "scenes": [], "settings": {{"warmup_frames": 0, "frames": 2, "seed": 1}}, "format": 1,
           "project": "game", "measured_at": "2026-01-01T00:00:00Z"}})",
      round);
  EXPECT_EQ(parse_json(unpack_run(pack_run({text, "it"}))), parse_json(text));
}

TEST(Packing, PiecesOfAnySizeComeBackAsOneAndDamageIsNoticed) {
  std::mt19937 random{1};
  Compressor compressor;
  std::string whole;
  for (const std::size_t size : {0, 1, 100'000, 50'000, 400'000, 7}) {
    std::string piece(size, ' ');
    std::ranges::generate(piece, [&] { return static_cast<char>(random() % 64); });
    compressor.add(piece);
    whole += piece;
  }
  compressor.finish();
  std::string compressed;
  compressor.move_to(compressed);
  EXPECT_TRUE(decompress(compressed) == whole);
  EXPECT_TRUE(contains(error_of([&] { decompress(compressed.substr(0, 9999)); }), "cut short"));
}

TEST(Packing, SeededRunsKeepTimesToTheMicrosecondAndAllElseExactly) {
  std::mt19937 random{1};
  for (int attempt = 0; attempt < 100; ++attempt) {
    std::lognormal_distribution size{attempt % 20 - 8.0, attempt % 4 + 0.01};
    Round round = flat_round({{"frame_ms", 0}, {"count", 0}, {"share", 0}}, {{"update/ai", 0}});
    for (double& value : round.channels["frame_ms"]) value = size(random);
    for (double& value : round.channels["count"]) value = -std::round(size(random));
    for (double& value : round.channels["share"]) value = size(random) - 1;
    round.channels["count"][0] = 1e15;
    round.scopes["update/ai"][1] = 0.000123;
    Json file = parse_json(serialize_run(paired_run({round})));
    file["from_the_future"] = {1, 2};

    const std::string text = unpack_run(pack_run({to_text(file), "it"}));
    EXPECT_EQ(parse_json(text)["from_the_future"], file["from_the_future"]);
    Round back = parse_run(text, "it").cases.at(horde()).lockstep.at(0);
    for (std::size_t frame = 0; frame < round.frame_count(); ++frame) {
      EXPECT_NEAR(back.channels["frame_ms"][frame], round.channels["frame_ms"][frame], 0.000501);
    }
    back.channels["frame_ms"] = round.channels["frame_ms"];
    EXPECT_EQ(back.channels, round.channels);
    EXPECT_EQ(back.scopes, round.scopes);
  }
}

}  // namespace
}  // namespace perfd
