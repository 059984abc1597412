#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "perfd/git/repository.hpp"

namespace perfd {

enum class TestResult { good, bad, unknown };
constexpr auto spellings_of(TestResult) {
  return std::array{"good", "bad", "skipped"};
}

/// Gets a commit, and how many are still under suspicion.
using CommitTest = std::function<TestResult(const std::string& commit, std::size_t suspects)>;

/// Searches the commits that descend from `good` and lead to `bad`, merged branches included.
/// Returns those that may be the first bad one, newest first: just one, unless `test` could not
/// tell for its neighbours.
std::vector<std::string> bisect(const Repository& repository, const std::string& good,
                                std::string bad, const CommitTest& test);

/// Newest first, and without `good`. Empty unless `bad` descends from it.
std::vector<std::string> commits_between(const Repository& repository, const std::string& good,
                                         const std::string& bad);

}  // namespace perfd
