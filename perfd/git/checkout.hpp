// Checkouts borrow the source's objects and settings, and write nothing to it. Files that git
// ignores stay from one use of a folder to the next, so builds there are incremental.
#pragma once

#include <filesystem>
#include <string>

#include "perfd/git/repository.hpp"

namespace perfd {

/// Makes `folder` hold exactly `commit`, with its submodules and its Git LFS files.
void check_out(const Repository& source, const std::string& commit,
               const std::filesystem::path& folder);

/// Makes `folder` hold what the source's working tree does, less the files that git ignores.
void copy_working_tree(const Repository& source, const std::filesystem::path& folder);

}  // namespace perfd
