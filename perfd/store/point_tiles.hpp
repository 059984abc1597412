// The table of points, turned on its side. The table has a row for each run, with all its cases, so
// one case's long history would read a page of the database for every commit.
//
// A *tile* is one metric of neighbouring runs, case by case. Whoever first needs it makes it, and
// it then serves every case. Tiles are in a file with no name, so they take none of perfd's memory,
// and go when it ends.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "perfd/store/point_record.hpp"

namespace perfd {

/// Safe to share among threads.
class PointTiles {
 public:
  static constexpr Id runs_per_block = 128;

  /// Of the runs in a block that have the same cases.
  struct Tile {
    std::vector<std::int32_t> cases;
    /// Ascending.
    std::vector<Id> runs;
    std::size_t offset = 0;
  };
  using Block = std::vector<Tile>;

  /// The file is made beside `database`.
  explicit PointTiles(std::filesystem::path database) : database_{std::move(database)} {}

  /// Of the runs from `first`, all of which must be stored. Null if there is no room for it.
  const Block* block(const Connection& db, const std::string& metric, Id first);
  /// A record for each run, of the tile's case at that index.
  std::vector<PointRecord> strip(const Tile& tile, std::size_t case_index) const;

 private:
  bool has_room();
  bool append(std::span<const PointRecord> records);

  std::filesystem::path database_;
  std::mutex mutex_;
  std::shared_ptr<std::FILE> file_;
  std::size_t file_bytes_ = 0;
  std::map<std::pair<Id, std::string>, Block> blocks_;
};

/// Reads one metric of many runs: from tiles where that pays, and otherwise from the table.
class PointReader {
 public:
  /// `is_wanted` is asked only of the cases of runs that are read, and in their order.
  PointReader(const Connection& db, const std::string& metric, std::size_t run_count,
              std::function<bool(Id case_id)> is_wanted);

  /// Those of the wanted cases. They last until the next call.
  std::span<const PointRecord> read(Id run);

 private:
  void read_from(const PointTiles::Tile& tile, std::size_t run_index);

  const Connection& db_;
  const std::string& metric_;
  std::function<bool(Id)> is_wanted_;
  /// A block that ends after this may still get more runs.
  Id newest_run_ = 0;
  Id block_start_ = -1;
  const PointTiles::Block* block_ = nullptr;
  const PointTiles::Tile* tile_ = nullptr;
  std::vector<std::vector<PointRecord>> strips_;
  std::vector<PointRecord> records_;
};

}  // namespace perfd
