#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "perfd/model/id.hpp"

namespace perfd {

/// What narrows a list of runs, jobs, alerts or comparisons. An empty field allows any.
struct ListFilter {
  std::string project, machine_class;
  /// The full hash of a commit that a row must be about.
  std::string commit;
  /// A search. A row must have all of `words` in its own text, or be about one of the commits that
  /// have them.
  std::vector<std::string> words, commits_with_words;
  Id before = INT64_MAX;
  std::size_t limit = INT64_MAX;
};

}  // namespace perfd
