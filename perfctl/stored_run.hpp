#pragma once

#include <optional>
#include <string>

#include "perfd/core/run.hpp"

namespace perfd::cli {

/// The run that `argument` names, as a file or as an id on the server. Nothing if it may be a
/// revision instead.
std::optional<Run> find_stored_run(const std::string& argument);

/// Like `find_stored_run`, but throws.
Run load_stored_run(const std::string& argument);

}  // namespace perfd::cli
