#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <string>
#include <vector>

namespace perfd {

enum class TestResult { good, bad, unknown };
constexpr auto spellings_of(TestResult) {
  return std::array{"good", "bad", "skipped"};
}

/// Gets a commit, and how many are still under suspicion.
using CommitTest = std::function<TestResult(const std::string& commit, std::size_t suspects)>;

/// The commits that descend from the good one and lead to this one, merged branches included.
/// Newest first.
using CommitsUpTo = std::function<std::vector<std::string>(const std::string& commit)>;

/// Returns those that may be the first bad one, newest first: just one, unless `test` could not
/// tell for its neighbours.
std::vector<std::string> bisect(const CommitsUpTo& commits_up_to, std::string bad,
                                const CommitTest& test);

}  // namespace perfd
