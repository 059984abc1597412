#pragma once

#include <string>
#include <vector>

#include "perfd/report/report.hpp"
#include "perfd/report/table.hpp"

namespace perfd {

struct Finding {
  /// Empty for a further line of the finding before it.
  std::string label;
  std::string text;
  /// Whether `text` is to be copied as it stands: a command or a path.
  bool verbatim = false;
};

/// What follows the table of changes: why the leading one happened, where the sides diverged,
/// what came and went, and what to run next.
std::vector<Finding> findings(const Report& report);
/// The functions, and what they explain.
std::vector<Finding> profile_findings(const Profile& profile);

/// For a terminal: a line for each.
std::string findings_text(const std::vector<Finding>& found, Painter paint);

}  // namespace perfd
