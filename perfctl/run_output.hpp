#pragma once

#include <filesystem>
#include <optional>

#include "perfctl/options.hpp"
#include "perfd/client/api_client.hpp"
#include "perfd/model/summary.hpp"

namespace perfd::cli {

struct ShowOptions {
  Format format = Format::text;
  bool scopes = false;
};
Flags flags_of(ShowOptions& options);

/// `argument` is a file, or an id on the server.
Exit show_run(const std::string& argument, const ShowOptions& options);

struct OutputOptions {
  std::string file, label;
  bool upload = false;
  ShowOptions show;
};
Flags flags_of(OutputOptions& options);

/// Where a new run goes. Made first, it complains then rather than after minutes of measuring.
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
