#include "perfd/process/cores.hpp"

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstddef>
#include <fstream>
#include <map>
#include <set>
#include <sstream>
#include <thread>

#include <fmt/core.h>
#include <sched.h>
#include <sys/socket.h>
#include <sys/sysinfo.h>
#include <sys/un.h>

#include "perfd/process/cgroup.hpp"
#include "perfd/process/descriptor.hpp"
#include "perfd/support/on_exit.hpp"

namespace perfd {
namespace {

/// With more at work, they would slow each other through the memory that they share.
constexpr double most_cores = 8;

/// A claim is the name of an abstract socket. It needs no folder that all users can write to, and
/// ends with its process. `rank` counts the claims that the core had before.
struct ClaimName {
  ClaimName(int core, int rank) {
    const char* end = fmt::format_to(&address.sun_path[1], "perfd-core-{}-{}", core, rank);
    length = static_cast<socklen_t>(end - reinterpret_cast<const char*>(&address));
  }

  /// Calls `bind` or `connect`, and returns its error.
  int use(int (*call)(int, const sockaddr*, socklen_t), const Descriptor& socket) const {
    return call(socket.get(), reinterpret_cast<const sockaddr*>(&address), length) == 0 ? 0 : errno;
  }

  sockaddr_un address{.sun_family = AF_UNIX};
  socklen_t length;
};

Descriptor new_socket() {
  return Descriptor{socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0)};
}

bool is_claimed(int core, int rank) {
  return ClaimName{core, rank}.use(connect, new_socket()) == 0;
}

/// The same for all the hardware threads of one core.
int first_sibling_of(int core) {
  std::ifstream siblings{
      fmt::format("/sys/devices/system/cpu/cpu{}/topology/thread_siblings_list", core)};
  int first = 0;
  return siblings >> first ? first : core;
}

double memory_to_spare_kb(const CgroupLimits& limits) {
  struct sysinfo machine{};
  sysinfo(&machine);
  const double total_kb = static_cast<double>(machine.totalram) * machine.mem_unit / 1024;
  return std::min(total_kb, limits.memory_kb.value_or(total_kb)) / 4;
}

class LocalClaim final : public CoreClaim {
 public:
  LocalClaim() {
    // The scheduler has put us on a core that is idle, if there is one.
    std::ranges::rotate(allowed_, std::ranges::find(allowed_, sched_getcpu()));
    for (;; ++rank_) {
      for (auto core = allowed_.begin(); core != allowed_.end(); ++core) {
        // Where there are no such sockets, we measure without a claim.
        if (ClaimName{*core, rank_}.use(bind, socket_) == EADDRINUSE) continue;
        std::ranges::rotate(allowed_, core);
        return;
      }
    }
  }

  std::vector<int> cores(double memory_each_kb) override {
    const int own = allowed_.front();
    has_had_company_ |=
        rank_ > 0 || is_claimed(own, 1) ||
        std::ranges::any_of(allowed_, [&](int core) { return core != own && is_claimed(core, 0); });
    if (has_had_company_) return {own};

    const double room = std::min({most_cores, limits_.cpu_quota.value_or(most_cores),
                                  memory_to_spare_kb(limits_) / memory_each_kb});
    std::vector<int> found;
    std::set<int> physical;
    for (const int core : allowed_) {
      const bool has_room = found.empty() || static_cast<double>(found.size()) + 1 <= room;
      if (has_room && physical.insert(first_sibling_of(core)).second) found.push_back(core);
    }
    return found;
  }

  void run_on(int core, const std::function<void()>& work) const override {
    cpu_set_t before{}, only{};
    sched_getaffinity(0, sizeof before, &before);
    const OnExit restore{[&] { sched_setaffinity(0, sizeof before, &before); }};
    CPU_SET(core, &only);
    sched_setaffinity(0, sizeof only, &only);
    work();
  }

 private:
  /// The claimed one first.
  std::vector<int> allowed_ = allowed_cores();
  CgroupLimits limits_ = cgroup_limits();
  Descriptor socket_ = new_socket();
  int rank_ = 0;
  bool has_had_company_ = false;
};

}  // namespace

std::vector<int> allowed_cores() {
  cpu_set_t allowed{};
  if (sched_getaffinity(0, sizeof allowed, &allowed) != 0) return {0};
  std::vector<int> cores;
  for (int core = 0; core < CPU_SETSIZE; ++core) {
    if (CPU_ISSET(core, &allowed)) cores.push_back(core);
  }
  return cores;
}

std::map<int, CoreTicks> read_core_ticks() {
  std::map<int, CoreTicks> ticks;
  std::ifstream stat{"/proc/stat"};
  std::string line;
  // The first line is the sum of them all.
  for (std::getline(stat, line); std::getline(stat, line) && line.starts_with("cpu");) {
    int core = 0;
    long user = 0, nice = 0, system = 0, idle = 0, io_wait = 0, irq = 0, soft_irq = 0, stolen = 0;
    std::istringstream{line.substr(3)} >> core >> user >> nice >> system >> idle >> io_wait >>
        irq >> soft_irq >> stolen;
    ticks[core] = {.busy = user + nice + system + stolen, .idle = idle + io_wait};
  }
  return ticks;
}

std::size_t count_idle_cores(Seconds time) {
  std::map<int, CoreTicks> before = read_core_ticks();
  std::this_thread::sleep_for(time);
  std::map<int, CoreTicks> after = read_core_ticks();
  const auto whole_ticks = static_cast<long>(time.count() * sysconf(_SC_CLK_TCK));
  return std::ranges::count_if(allowed_cores(), [&](int core) {
    return after[core].idle - before[core].idle >= whole_ticks;
  });
}

std::unique_ptr<CoreClaim> claim_local_core() {
  return std::make_unique<LocalClaim>();
}

}  // namespace perfd
