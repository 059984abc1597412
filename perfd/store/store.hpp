// Everything that perfd remembers. Each other header here has the functions for a table or two,
// and a caller joins them into one transaction:
//
//   store.write([&](Connection& db) {
//     job.run = add_run(db, run, origin);
//     update_job(db, job);
//   });
#pragma once

#include <atomic>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <type_traits>
#include <vector>

#include "perfd/model/id.hpp"
#include "perfd/support/error.hpp"

namespace perfd {

class Connection;
class HistoryCache;
class PointTiles;

/// Nothing was changed, and the same write will work once there is room.
struct DiskFull : Error {
  using Error::Error;
};

/// Safe to share among threads. Readers wait neither for each other nor for the writer.
class Store {
 public:
  explicit Store(std::filesystem::path file);
  ~Store();

  /// Gives `work` a snapshot, as a `const Connection&`, and the arguments. Returns its result.
  auto read(auto work, const auto&... arguments) const {
    return passing_result([&](const Connection& db) { return work(db, arguments...); },
                          [this](const Step& step) { in_snapshot(step); });
  }
  /// Gives `work` a `Connection&`. All that it does is on disk when this returns, or else none.
  template <typename Work>
  auto write(Work work) {
    return passing_result(work, [this](const Step& step) { in_transaction(step); });
  }

  HistoryCache& histories() const { return *histories_; }

  /// How many have been committed since the start.
  std::uint64_t writes() const { return writes_; }
  const std::filesystem::path& file() const { return file_; }

 private:
  using Step = std::function<void(Connection&)>;

  template <typename Work, typename Run>
  static auto passing_result(Work work, Run run) {
    using Result = std::invoke_result_t<Work&, Connection&>;
    if constexpr (std::is_void_v<Result>) {
      run(work);
    } else {
      std::optional<Result> result;
      run([&](Connection& db) { result.emplace(work(db)); });
      return std::move(*result);
    }
  }

  void in_snapshot(const Step& step) const;
  void in_transaction(const Step& step);

  std::filesystem::path file_;
  std::atomic<std::uint64_t> writes_ = 0;
  std::mutex writer_mutex_;
  std::unique_ptr<Connection> writer_;
  std::unique_ptr<HistoryCache> histories_;
  std::unique_ptr<PointTiles> tiles_;
  mutable std::mutex readers_mutex_;
  mutable std::vector<std::unique_ptr<Connection>> idle_readers_;
};

}  // namespace perfd
