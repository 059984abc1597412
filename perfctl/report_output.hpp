#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "perfctl/options.hpp"
#include "perfd/report/report.hpp"

namespace perfd::cli {

/// Finds out before the measuring, not after it, whether the results have somewhere to go.
void prepare_report_output(const CompareOptions& options);

/// Writes the flame graph and the folded stacks. Returns the path of the first.
std::filesystem::path save_profile(const Profile& profile, const std::filesystem::path& folder);

/// Completes the report, writes its images and files, and prints it. Returns the status to exit
/// with. `sides` are as next_command.hpp takes them.
Exit output_report(Report report, const std::vector<std::string>& sides,
                   const CompareOptions& options);

}  // namespace perfd::cli
