#include "perfd/process/machine.hpp"

#include <fstream>

#include <fmt/core.h>
#include <sched.h>
#include <sys/sysinfo.h>
#include <sys/times.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "perfd/process/cgroup.hpp"
#include "perfd/process/cores.hpp"
#include "perfd/process/process_tree.hpp"
#include "perfd/process/sampling/profiler.hpp"
#include "perfd/process/socket_transport.hpp"
#include "perfd/process/wrap/wrapper.hpp"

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

class LocalLauncher final : public Launcher {
 public:
  GameProcess launch(const Build& build, const Settings& settings, std::stop_token stop) override {
    Command command{Command::shell(build.config.run), build.directory, settings.env, stop};
    command.environment["PERFD_BENCH"] = "1";
    const auto with_tree = [](const auto& transport) {
      const auto tree = std::make_shared<ProcessTree>(transport->supervisor());
      return GameProcess{transport, tree, tree};
    };
    return build.config.transport == TransportKind::tcp
               ? with_tree(std::make_shared<SocketTransport>(command, "PERFD_CONNECT",
                                                             Listener::on_loopback()))
               : with_tree(std::make_shared<Process>(command));
  }

  GameProcess launch_wrapped(const Build& build, const Settings& settings,
                             const WrappedLaunch& launch, std::stop_token stop) override {
    static Wrapper wrapper;
    return wrapper.launch(build, settings, launch, std::move(stop));
  }

  std::unique_ptr<Profiler> profiler_for(const Build& build, StackTable& table) override {
    return sampling::make_profiler(build, table);
  }

  Machine machine() const override {
    utsname system{};
    uname(&system);
    const int cores = static_cast<int>(allowed_cores().size());
    const std::optional<double> quota = cgroup_limits().cpu_quota;
    struct sysinfo memory{};
    sysinfo(&memory);
    return {.cpu = cpu_model_or(system.machine),
            .cores = cores,
            .memory_mb = static_cast<int>(memory.totalram * memory.mem_unit >> 20U),
            .os = fmt::format("{} {}", system.sysname, system.release),
            .cpu_quota = quota < cores ? quota : std::nullopt};
  }

  int current_cpu() const override { return sched_getcpu(); }
  std::unique_ptr<CoreClaim> claim_core() override { return claim_local_core(); }

  bool has_spare_cores() override {
    const std::size_t cores = allowed_cores().size();
    return count_idle_cores(probe_time) >= std::min(cores, std::max<std::size_t>(2, cores / 2));
  }
};

}  // namespace

Testbed local_testbed(Monitor monitor) {
  static LocalLauncher launcher;
  return {launcher, std::move(monitor)};
}

double LoadMeter::foreign_cores() const {
  const Seconds elapsed = Clock::now() - started_;
  return std::max(0.0, (foreign_cpu_seconds() - foreign_at_start_s_) / elapsed.count());
}

double LoadMeter::foreign_cpu_seconds() {
  double busy_ticks = 0;
  for (const auto& [core, ticks] : read_core_ticks()) busy_ticks += ticks.busy;
  tms own{};
  times(&own);
  const clock_t own_ticks = own.tms_utime + own.tms_stime + own.tms_cutime + own.tms_cstime;
  return (busy_ticks - own_ticks) / sysconf(_SC_CLK_TCK);
}

}  // namespace perfd
