#pragma once

#include <set>

#include "perfd/model/build.hpp"
#include "perfd/model/edits.hpp"

namespace perfd {

/// Compares the files as they lie in the builds' folders, so it serves for commits, for the working
/// tree, and for folders that git knows nothing of.
SourceEdits compare_sources(const Build& base, const Build& head,
                            const std::set<std::string>& files);

}  // namespace perfd
