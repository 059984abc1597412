#pragma once

#include <array>
#include <cinttypes>
#include <cstdio>
#include <string_view>

#include <fcntl.h>
#include <fmt/core.h>

#include "perfd/process/descriptor.hpp"

namespace perfd::sampling {

/// The scheduler's totals for one thread.
struct ThreadClocks {
  double running_ms = 0, queued_ms = 0;
  /// How often it has been given a CPU.
  std::uint64_t slices = 0;
};

/// What /proc says of a thread, without waking it. The files stay open, to be read at every sample.
class ThreadFiles {
 public:
  explicit ThreadFiles(pid_t thread)
      : clocks_{open_file(thread, "schedstat")}, call_{open_file(thread, "syscall")} {}

  ThreadClocks clocks() {
    std::uint64_t running_ns = 0, queued_ns = 0, slices = 0;
    std::sscanf(read(clocks_), "%" SCNu64 " %" SCNu64 " %" SCNu64, &running_ns, &queued_ns,
                &slices);
    return {running_ns / 1e6, queued_ns / 1e6, slices};
  }

  /// Whether it is running, or waits only for a CPU.
  bool is_ready() { return std::string_view{read(call_)}.starts_with("running"); }

 private:
  static Descriptor open_file(pid_t thread, const char* name) {
    const std::string path = fmt::format("/proc/{0}/task/{0}/{1}", thread, name);
    return Descriptor{open(path.c_str(), O_RDONLY | O_CLOEXEC)};
  }

  const char* read(const Descriptor& file) {
    const ssize_t length = pread(file.get(), text_.data(), text_.size() - 1, 0);
    text_[length > 0 ? length : 0] = '\0';
    return text_.data();
  }

  Descriptor clocks_, call_;
  std::array<char, 80> text_{};
};

}  // namespace perfd::sampling
