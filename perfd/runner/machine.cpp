#include "perfd/runner/machine.hpp"

#include <fstream>

#include <fmt/core.h>
#include <sched.h>
#include <sys/sysinfo.h>
#include <sys/utsname.h>

namespace perfd {
namespace {

/// Arm's kernels name no model.
std::string cpu_model_or(const std::string& architecture) {
  std::ifstream cpuinfo{"/proc/cpuinfo"};
  for (std::string line; std::getline(cpuinfo, line);) {
    const std::size_t colon = line.find(": ");
    if (line.starts_with("model name") && colon != std::string::npos) return line.substr(colon + 2);
  }
  return architecture;
}

}  // namespace

Machine this_machine() {
  utsname system{};
  uname(&system);
  cpu_set_t allowed{};
  sched_getaffinity(0, sizeof allowed, &allowed);
  struct sysinfo memory{};
  sysinfo(&memory);
  return {.cpu = cpu_model_or(system.machine),
          .cores = CPU_COUNT(&allowed),
          .memory_mb = static_cast<int>(memory.totalram * memory.mem_unit >> 20U),
          .os = fmt::format("{} {}", system.sysname, system.release)};
}

}  // namespace perfd
