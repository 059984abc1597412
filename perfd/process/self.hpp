// Our own process.
#pragma once

#include <cstddef>
#include <cstdint>
#include <fstream>

#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

namespace perfd {

/// It stays this program, even once an upgrade has replaced the file.
constexpr const char* own_executable = "/proc/self/exe";

inline void set_process_name(const char* name) {
  prctl(PR_SET_NAME, name);
}

/// Or a game of the same user could read our memory, and our first environment, in /proc.
inline void hide_own_memory() {
  prctl(PR_SET_DUMPABLE, 0);
}

inline void lower_thread_priority() {
  constexpr int niceness = 10;
  setpriority(PRIO_PROCESS, gettid(), niceness);
}

inline std::size_t descriptor_limit() {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  return limit.rlim_cur;
}

inline std::uintmax_t own_resident_bytes() {
  std::uintmax_t size = 0, resident_pages = 0;
  std::ifstream{"/proc/self/statm"} >> size >> resident_pages;
  return resident_pages * sysconf(_SC_PAGESIZE);
}

}  // namespace perfd
