#pragma once

#include <map>
#include <optional>
#include <set>
#include <vector>

#include <sys/types.h>

#include "perfd/driver/testbed.hpp"

namespace perfd {

/// Oldest first. Any process or thread may end while we look, which is no error.
std::vector<pid_t> threads_of(pid_t process);

/// Whether it has mapped a file whose path holds any of these.
bool has_loaded(pid_t process, std::initializer_list<std::string_view> names);
inline const std::initializer_list<std::string_view> graphics_libraries{
    "/libxcb.so", "/libwayland-client", "/libGL", "/libEGL", "/libvulkan", "/libSDL"};

/// Everything that descends from a supervisor, as /proc shows it.
class ProcessTree final : public ProcessControl, public Probes {
 public:
  explicit ProcessTree(pid_t supervisor) : supervisor_{supervisor} {}

  /// A waiting game's background threads would slow the other build, and so hide a regression.
  void suspend() override;
  void resume() override;
  /// Wakes each process's main thread on `cpu` and its other threads on the CPUs after it, within
  /// what each is allowed, and then leaves them to the scheduler. A thread tends to stay where it
  /// last ran, so two builds would otherwise spend a whole round on cores of different speeds.
  void resume_on(int cpu) override;
  void expect_changes() override { next_scan_ = {}; }

  void reset_peak_memory() override;
  /// The sum of each process's peak since the reset.
  std::optional<double> peak_rss_kb() const override;
  CpuUsage cpu_usage() override;
  bool uses_gpu() const override;
  bool may_draw() const override;
  std::vector<pid_t> process_ids() const override;

 private:
  void scan_if_due();

  pid_t supervisor_;
  /// Wrappers such as `timeout` start their own. A new child that stays in one needs no new scan.
  std::set<pid_t> groups_;
  bool suspended_ = false;
  /// By process, oldest first.
  std::map<pid_t, std::vector<pid_t>> threads_;
  Clock::time_point next_scan_;
};

}  // namespace perfd
