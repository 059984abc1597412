#include "perfd/driver/bisect.hpp"

#include <optional>
#include <set>

namespace perfd {
namespace {

/// The untested suspect nearest the middle. The first is known to be bad.
std::optional<std::string> next_to_test(const std::vector<std::string>& suspects,
                                        const std::set<std::string>& unknown) {
  const std::size_t middle = suspects.size() / 2;
  for (std::size_t offset = 0; offset <= middle; ++offset) {
    for (const std::size_t index : {middle + offset, middle - offset}) {
      if (index > 0 && index < suspects.size() && !unknown.contains(suspects[index])) {
        return suspects[index];
      }
    }
  }
  return std::nullopt;
}

}  // namespace

std::vector<std::string> bisect(const CommitsUpTo& commits_up_to, std::string bad,
                                const CommitTest& test) {
  std::set<std::string> cleared;
  std::set<std::string> unknown;
  for (;;) {
    std::vector<std::string> suspects = commits_up_to(bad);
    std::erase_if(suspects, [&](const std::string& commit) { return cleared.contains(commit); });
    const std::optional<std::string> commit = next_to_test(suspects, unknown);
    if (!commit) return suspects;

    const TestResult result = test(*commit, suspects.size());
    if (result == TestResult::bad) bad = *commit;
    if (result == TestResult::unknown) unknown.insert(*commit);
    if (result == TestResult::good) {
      const std::vector<std::string> ancestors = commits_up_to(*commit);
      cleared.insert(ancestors.begin(), ancestors.end());
    }
  }
}

}  // namespace perfd
