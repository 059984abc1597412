#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "perfd/process/process.hpp"

namespace perfd {

/// An X server of our own, with no monitor. It lives as long as this object.
class PrivateDisplay {
 public:
  /// Its files go in `folder`. Throws if Xvfb is missing, or does not start.
  PrivateDisplay(Size screen, const std::filesystem::path& folder, const std::stop_token& stop);

  /// What a client needs to reach it.
  const std::map<std::string, std::string>& environment() const { return environment_; }

 private:
  std::optional<Process> server_;
  std::map<std::string, std::string> environment_;
};

}  // namespace perfd
