#include "perfd/process/cgroup.hpp"

#include <map>

#include "perfd/formats/file.hpp"
#include "tests/support/checks.hpp"

namespace perfd {
namespace {

CgroupLimits limits_given(const std::map<std::string, std::string>& files) {
  const ScratchFolder root;
  for (const auto& [name, text] : files) {
    create_directories((root.path() / name).parent_path());
    write_file(root.path() / name, text);
  }
  return cgroup_limits(root.path());
}

TEST(Cgroup, TheTightestLimitOnTheWayDownHolds) {
  const CgroupLimits limits = limits_given({{"proc/self/cgroup", "0::/pods/job\n"},
                                            {"sys/fs/cgroup/pods/cpu.max", "150000 100000\n"},
                                            {"sys/fs/cgroup/pods/memory.max", "max\n"},
                                            {"sys/fs/cgroup/pods/job/cpu.max", "max 100000\n"},
                                            {"sys/fs/cgroup/pods/job/memory.max", "2048000\n"}});
  EXPECT_EQ(limits.cpu_quota, 1.5);
  EXPECT_EQ(limits.memory_kb, 2000);
}

TEST(Cgroup, AContainerOfTheFirstVersionSeesItsOwnGroupAsTheRoot) {
  const auto quota = [](const char* microseconds) {
    return limits_given({{"proc/self/cgroup", "5:pids:/\n4:cpu,cpuacct:/docker/1a2b\n"},
                         {"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", microseconds},
                         {"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000"}})
        .cpu_quota;
  };
  EXPECT_EQ(quota("50000"), 0.5);
  EXPECT_EQ(quota("-1"), std::nullopt);
  EXPECT_EQ(limits_given({}).cpu_quota, std::nullopt);
}

}  // namespace
}  // namespace perfd
