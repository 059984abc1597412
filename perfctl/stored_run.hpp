#pragma once

#include <optional>
#include <string>

#include "perfd/model/run.hpp"

namespace perfd::cli {

/// The run that `argument` names, as a file or as an id on the server. Nothing if it may be a
/// revision instead.
std::optional<Run> find_stored_run(const std::string& argument);

struct StoredRunFile {
  std::string text;
  /// Names it in errors.
  std::string origin;
};
/// `argument` is a file, or an id on the server.
StoredRunFile read_stored_run(const std::string& argument);

}  // namespace perfd::cli
