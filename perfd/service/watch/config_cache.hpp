#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "perfd/git/repository.hpp"
#include "perfd/model/config.hpp"

namespace perfd {

/// Saves asking git again what a commit's perf.toml says. Safe to share among threads.
class ConfigCache {
 public:
  explicit ConfigCache(const Repository& repository) : repository_{repository} {}

  /// It is empty if the commit has no valid one.
  SharedConfig at(const std::string& commit) { return at(std::span{&commit, 1}).front(); }
  /// For a few hundred, at the cost of one.
  std::vector<SharedConfig> at(std::span<const std::string> commits);

 private:
  const Repository& repository_;
  std::mutex mutex_;
  std::map<std::string, SharedConfig> by_commit_, by_blob_;
};

}  // namespace perfd
