// What the kernel says of our own threads.
#pragma once

#include <array>
#include <string>
#include <string_view>

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

namespace perfd::wrap {

inline int open_task_file(pid_t thread, const char* name) {
  return open(fmt::format("/proc/self/task/{}/{}", thread, name).c_str(), O_RDONLY | O_CLOEXEC);
}

/// Only the start of it.
inline std::string read_task_file(int file) {
  std::array<char, 64> text;
  const ssize_t length = pread(file, text.data(), text.size(), 0);
  return {text.data(), static_cast<std::size_t>(std::max<ssize_t>(length, 0))};
}

inline std::string read_task_file(pid_t thread, const char* name) {
  const int file = open_task_file(thread, name);
  std::string text = read_task_file(file);
  close(file);
  return text;
}

/// Whether a thread with this `stat` runs, could run, or waits only for the disk or a profiler.
inline bool is_at_work(std::string_view stat) {
  const std::size_t name_end = stat.rfind(") ");
  return name_end != std::string_view::npos && stat.find_first_of("RDt", name_end) == name_end + 2;
}

}  // namespace perfd::wrap
