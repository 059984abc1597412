// Where a new run goes. Made first, it complains then rather than after minutes of measuring.
#pragma once

#include <filesystem>
#include <optional>

#include "perfctl/commands.hpp"
#include "perfd/client/api_client.hpp"

namespace perfd::cli {

class RunOutput {
 public:
  explicit RunOutput(const OutputOptions& options);

  /// Labels, saves, prints and uploads it.
  void keep(Run run) const;

 private:
  const OutputOptions& options_;
  std::filesystem::path file_;
  std::optional<ApiClient> server_;
};

}  // namespace perfd::cli
