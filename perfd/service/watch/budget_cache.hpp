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

/// Never null. Commits with the same perf.toml share one.
using Budgets = std::shared_ptr<const std::vector<Budget>>;

/// Saves asking git again what a commit's budgets are. Safe to share among threads.
class BudgetCache {
 public:
  explicit BudgetCache(const Repository& repository) : repository_{repository} {}

  /// None if the commit has no valid perf.toml.
  Budgets at(const std::string& commit) { return at(std::span{&commit, 1}).front(); }
  /// For a few hundred, at the cost of one.
  std::vector<Budgets> at(std::span<const std::string> commits);

 private:
  const Repository& repository_;
  std::mutex mutex_;
  std::map<std::string, Budgets> by_commit_, by_blob_;
};

}  // namespace perfd
