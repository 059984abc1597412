#include "perfd/store/point_tiles.hpp"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include <fcntl.h>
#include <unistd.h>

#include "perfd/support/collect.hpp"

namespace perfd {
namespace {

/// The file stops growing at this size, or when the disk has less than this left.
constexpr std::size_t tile_file_limit = std::size_t{1} << 30U;

using RecordsByRun = std::map<Id, std::vector<PointRecord>>;

/// By the cases that they have.
std::map<std::vector<std::int32_t>, RecordsByRun> runs_of_block(const Connection& db,
                                                                const std::string& metric,
                                                                Id first) {
  std::map<std::vector<std::int32_t>, RecordsByRun> alike;
  for (Id run = first; run < first + PointTiles::runs_per_block; ++run) {
    std::vector<PointRecord> records = point_records(db, run, metric);
    if (records.empty()) continue;
    RecordsByRun& runs = alike[collect(records, [](const auto& one) { return one.case_id; })];
    runs[run] = std::move(records);
  }
  return alike;
}

std::vector<PointRecord> case_by_case(const RecordsByRun& runs, std::size_t cases) {
  std::vector<PointRecord> turned(cases * runs.size());
  std::size_t column = 0;
  for (const auto& [run, records] : runs) {
    for (std::size_t row = 0; row < cases; ++row) turned[row * runs.size() + column] = records[row];
    ++column;
  }
  return turned;
}

}  // namespace

const PointTiles::Block* PointTiles::block(const Connection& db, const std::string& metric,
                                           Id first) {
  const std::pair key{first, metric};
  {
    const std::scoped_lock lock{mutex_};
    if (const auto known = blocks_.find(key); known != blocks_.end()) return &known->second;
    if (!has_room()) return nullptr;
  }
  // This may wait for the disk, and other readers must not. Two may then read the same block.
  const auto alike = runs_of_block(db, metric, first);
  // Anyone may ask for metrics that do not exist, and that must leave nothing behind.
  static const Block no_tiles;
  if (alike.empty()) return &no_tiles;

  const std::scoped_lock lock{mutex_};
  if (const auto known = blocks_.find(key); known != blocks_.end()) return &known->second;
  Block block;
  for (const auto& [cases, runs] : alike) {
    block.push_back({cases, collect(runs, [](const auto& one) { return one.first; }), file_bytes_});
    if (!append(case_by_case(runs, cases.size()))) return nullptr;
  }
  return &(blocks_[key] = std::move(block));
}

std::vector<PointRecord> PointTiles::strip(const Tile& tile, std::size_t case_index) const {
  std::vector<PointRecord> records(tile.runs.size());
  const std::size_t bytes = std::span{records}.size_bytes();
  const auto offset = static_cast<off_t>(tile.offset + case_index * bytes);
  if (std::cmp_not_equal(pread(fileno(file_.get()), records.data(), bytes, offset), bytes))
    throw Error{"cannot read the points kept beside {}", database_.string()};
  return records;
}

bool PointTiles::has_room() {
  if (file_bytes_ >= tile_file_limit || space(database_).available < tile_file_limit) return false;
  if (file_) return true;
  std::string name = database_.string() + "-tiles-XXXXXX";
  const int descriptor = mkostemp(name.data(), O_CLOEXEC);
  if (descriptor < 0) return false;
  unlink(name.c_str());
  file_ = {fdopen(descriptor, "r+"), std::fclose};
  return true;
}

bool PointTiles::append(std::span<const PointRecord> records) {
  const ssize_t written = pwrite(fileno(file_.get()), records.data(), records.size_bytes(),
                                 static_cast<off_t>(file_bytes_));
  const bool is_whole = std::cmp_equal(written, records.size_bytes());
  // After a failure, as under a quota, it counts as full.
  file_bytes_ = is_whole ? file_bytes_ + records.size_bytes() : tile_file_limit;
  return is_whole;
}

PointReader::PointReader(const Connection& db, const std::string& metric, std::size_t run_count,
                         std::function<bool(Id)> is_wanted)
    : db_{db}, metric_{metric}, is_wanted_{std::move(is_wanted)} {
  if (db.tiles != nullptr && run_count >= std::size_t{2} * PointTiles::runs_per_block)
    newest_run_ = db.first<Id>("SELECT max(id) FROM runs").value();
}

std::span<const PointRecord> PointReader::read(Id run) {
  if (const Id start = run - run % PointTiles::runs_per_block; start != block_start_) {
    const bool is_complete = start + PointTiles::runs_per_block <= newest_run_;
    block_ = is_complete ? db_.tiles->block(db_, metric_, start) : nullptr;
    block_start_ = start;
  }
  if (block_ == nullptr) {
    records_ = point_records(db_, run, metric_);
    std::erase_if(records_, [&](const PointRecord& one) { return !is_wanted_(one.case_id); });
    return records_;
  }
  records_.clear();
  for (const PointTiles::Tile& tile : *block_) {
    const auto found = std::ranges::lower_bound(tile.runs, run);
    if (found != tile.runs.end() && *found == run) read_from(tile, found - tile.runs.begin());
  }
  return records_;
}

void PointReader::read_from(const PointTiles::Tile& tile, std::size_t run_index) {
  if (std::exchange(tile_, &tile) != &tile) {
    strips_.clear();
    for (std::size_t index = 0; index < tile.cases.size(); ++index) {
      if (is_wanted_(tile.cases[index])) strips_.push_back(db_.tiles->strip(tile, index));
    }
  }
  for (const std::vector<PointRecord>& strip : strips_) records_.push_back(strip[run_index]);
}

}  // namespace perfd
