#pragma once

#include <string>
#include <string_view>

namespace perfd {

/// The one spelling of a path below a repository's root: `./perf/` gives `perf`. Throws for any
/// other path, and for one in `.git`.
std::string repository_path(std::string_view text);

/// Whether the paths, so spelled, are the same, or one is inside the other.
bool paths_overlap(std::string_view one, std::string_view other);

}  // namespace perfd
