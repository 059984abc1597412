#include "perfd/service/watch/config_cache.hpp"

#include <algorithm>

#include "perfd/formats/config_file.hpp"
#include "perfd/support/collect.hpp"

namespace perfd {
namespace {

constexpr std::size_t most_cached_commits = 100'000, commits_at_once = 1000;

Config config_in(const std::string& text) {
  try {
    return parse_config(text);
  } catch (const Error&) {
    // The job that measures the commit says what is wrong with it.
    return {};
  }
}

}  // namespace

std::vector<SharedConfig> ConfigCache::at(std::span<const std::string> commits) {
  const std::scoped_lock lock{mutex_};
  if (by_commit_.size() >= most_cached_commits) {
    by_commit_.clear();
    by_blob_.clear();
  }
  std::vector<std::string> unknown;
  for (const std::string& commit : commits) {
    if (!by_commit_.contains(commit)) unknown.push_back(commit);
  }
  for (std::span rest{unknown}; !rest.empty();) {
    const auto some = rest.first(std::min(rest.size(), commits_at_once));
    rest = rest.subspan(some.size());
    const std::vector<std::string> blobs = repository_.blob_ids(some, config_file_name);
    for (std::size_t index = 0; index < some.size(); ++index) {
      const std::string& blob = blobs.at(index);
      SharedConfig& config = by_blob_[blob];
      if (!config) {
        config = std::make_shared<const Config>(
            config_in(blob.empty() ? "" : repository_.git({"cat-file", "blob", blob})));
      }
      by_commit_[some[index]] = config;
    }
  }
  return collect(commits, [&](const std::string& commit) { return by_commit_.at(commit); });
}

}  // namespace perfd
