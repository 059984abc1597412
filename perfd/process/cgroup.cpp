#include "perfd/process/cgroup.hpp"

#include <algorithm>
#include <fstream>
#include <string>

namespace perfd {
namespace {

namespace fs = std::filesystem;

/// No limit is written as `max` or -1, neither of which reads as a positive number.
void tighten(std::optional<double>& limit, double amount, double per) {
  if (amount > 0 && per > 0) limit = std::min(amount / per, limit.value_or(amount / per));
}

double number_in(const fs::path& file) {
  double number = 0;
  std::ifstream{file} >> number;
  return number;
}

void tighten_by_group(CgroupLimits& limits, const fs::path& group) {
  double quota = 0, period = 0;
  std::ifstream{group / "cpu.max"} >> quota >> period;
  tighten(limits.cpu_quota, quota, period);
  tighten(limits.cpu_quota, number_in(group / "cpu.cfs_quota_us"),
          number_in(group / "cpu.cfs_period_us"));
  for (const char* file : {"memory.max", "memory.limit_in_bytes"})
    tighten(limits.memory_kb, number_in(group / file), 1024);
}

}  // namespace

CgroupLimits cgroup_limits(const fs::path& root) {
  CgroupLimits limits;
  std::ifstream memberships{root / "proc/self/cgroup"};
  // Each line is like `3:cpu,cpuacct:/docker/1a2b`. Version 2 names no controllers.
  for (std::string id, controllers, path; std::getline(memberships, id, ':') &&
                                          std::getline(memberships, controllers, ':') &&
                                          std::getline(memberships, path);) {
    fs::path group = root / "sys/fs/cgroup" / controllers;
    tighten_by_group(limits, group);
    for (const fs::path& part : fs::path{path}.relative_path())
      tighten_by_group(limits, group /= part);
  }
  return limits;
}

}  // namespace perfd
