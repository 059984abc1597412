#include "perfd/service/budget_cache.hpp"

#include "perfd/formats/config_file.hpp"

namespace perfd {
namespace {

constexpr std::size_t most_cached_commits = 10'000;

std::vector<Budget> budgets_in(const std::string& text) {
  try {
    return parse_config(text).budgets;
  } catch (const Error&) {
    // The job that measures the commit says what is wrong with it.
    return {};
  }
}

}  // namespace

Budgets BudgetCache::at(const std::string& commit) {
  const std::scoped_lock lock{mutex_};
  if (const auto known = by_commit_.find(commit); known != by_commit_.end()) return known->second;
  if (by_commit_.size() >= most_cached_commits) {
    by_commit_.clear();
    by_text_.clear();
  }
  // Git may have collected one that a force-push orphaned.
  const std::string text = repository_.find_commit(commit)
                               ? repository_.read_file(commit, config_file_name).value_or("")
                               : "";
  Budgets& budgets = by_text_[text];
  if (!budgets) budgets = std::make_shared<const std::vector<Budget>>(budgets_in(text));
  return by_commit_[commit] = budgets;
}

}  // namespace perfd
