// The limits that a container puts on us, which the machine's own figures do not show.
#pragma once

#include <filesystem>
#include <optional>

namespace perfd {

struct CgroupLimits {
  /// How many cores' worth of time we may use.
  std::optional<double> cpu_quota;
  std::optional<double> memory_kb;
};

/// The tightest of our own groups and all above them, in either version of cgroups. `root` is
/// where /proc and /sys are found.
CgroupLimits cgroup_limits(const std::filesystem::path& root = "/");

}  // namespace perfd
