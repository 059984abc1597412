#pragma once

#include <filesystem>
#include <optional>

#include "perfd/store/owner.hpp"

namespace perfd {

/// Copies one moment of a database, even while perfd writes to it. `copy` must not exist, and
/// appears whole or not at all. Nobody may read it who may not read the database.
void back_up(const std::filesystem::path& database, const std::filesystem::path& copy);

/// Checks `copy`, and puts it in the place of `database`, which nobody may have open. Returns the
/// folder that the old database was moved to, if there was one.
std::optional<std::filesystem::path> restore(const std::filesystem::path& copy,
                                             const std::filesystem::path& database,
                                             const Owner& owner);

}  // namespace perfd
