#include "perfd/process/process_tree.hpp"

#include <csignal>
#include <fstream>
#include <utility>

#include <sched.h>
#include <unistd.h>

namespace perfd {
namespace {

namespace fs = std::filesystem;

/// Scanning costs more than a whole turn of a fast game may.
constexpr std::chrono::milliseconds scan_interval{100};

fs::path proc(pid_t process) {
  return fs::path{"/proc"} / std::to_string(process);
}

fs::path task(pid_t process, pid_t thread) {
  return proc(process) / "task" / std::to_string(thread);
}

/// Oldest first. Any process or thread may end while we look, which is no error.
std::vector<pid_t> threads_of(pid_t process) {
  std::vector<pid_t> threads;
  std::error_code ended;
  for (fs::directory_iterator entry{proc(process) / "task", ended};
       !ended && entry != fs::directory_iterator{}; entry.increment(ended)) {
    threads.push_back(std::stoi(entry->path().filename()));
  }
  return threads;
}

/// The CPU that is `places` on from `first` among the allowed ones, going round.
cpu_set_t one_of(const cpu_set_t& allowed, int first, std::size_t places) {
  const int count = CPU_COUNT(&allowed);
  int before_first = 0;
  for (int cpu = 0; cpu < first; ++cpu) before_first += CPU_ISSET(cpu, &allowed) ? 1 : 0;
  std::size_t to_skip = (before_first + places) % count;
  int cpu = 0;
  while (!CPU_ISSET(cpu, &allowed) || to_skip-- > 0) ++cpu;
  cpu_set_t only{};
  CPU_SET(cpu, &only);
  return only;
}

}  // namespace

std::vector<pid_t> ProcessTree::descendants() const {
  std::vector<pid_t> found{supervisor_};
  for (std::size_t next = 0; next < found.size(); ++next) {
    for (const pid_t thread : threads_of(found[next])) {
      std::ifstream children{task(found[next], thread) / "children"};
      for (pid_t child = 0; children >> child;) found.push_back(child);
    }
  }
  found.erase(found.begin());
  return found;
}

void ProcessTree::suspend() {
  if (Clock::now() >= next_scan_) {
    groups_.clear();
    threads_.clear();
    for (const pid_t process : descendants()) {
      threads_.push_back(threads_of(process));
      if (const pid_t group = getpgid(process); group > 1 && group != supervisor_)
        groups_.insert(group);
    }
    next_scan_ = Clock::now() + scan_interval;
  }
  for (const pid_t group : groups_) killpg(group, SIGSTOP);
  suspended_ = true;
}

void ProcessTree::resume() {
  if (!std::exchange(suspended_, false)) return;
  for (const pid_t group : groups_) killpg(group, SIGCONT);
}

void ProcessTree::resume_on(int cpu) {
  if (!suspended_) return;
  std::vector<std::pair<pid_t, cpu_set_t>> pinned;
  for (const std::vector<pid_t>& threads : threads_) {
    for (std::size_t index = 0; index < threads.size(); ++index) {
      cpu_set_t allowed{};
      if (sched_getaffinity(threads[index], sizeof allowed, &allowed) != 0) continue;
      const cpu_set_t only = one_of(allowed, cpu, index);
      if (sched_setaffinity(threads[index], sizeof only, &only) == 0) {
        pinned.emplace_back(threads[index], allowed);
      }
    }
  }
  resume();
  for (const auto& [thread, allowed] : pinned) sched_setaffinity(thread, sizeof allowed, &allowed);
}

void ProcessTree::reset_peak_memory() {
  for (const pid_t process : descendants()) std::ofstream{proc(process) / "clear_refs"} << '5';
}

std::optional<double> ProcessTree::peak_rss_kb() const {
  std::optional<double> total;
  for (const pid_t process : descendants()) {
    std::ifstream status{proc(process) / "status"};
    for (std::string word; status >> word && word != "VmHWM:";) {
    }
    if (double kb = 0; status >> kb) total = total.value_or(0) + kb;
  }
  return total;
}

double ProcessTree::cpu_wait_ms() const {
  double total_ns = 0;
  for (const pid_t process : descendants()) {
    for (const pid_t thread : threads_of(process)) {
      double running_ns = 0;
      double waiting_ns = 0;
      std::ifstream{task(process, thread) / "schedstat"} >> running_ns >> waiting_ns;
      total_ns += waiting_ns;
    }
  }
  return total_ns / 1e6;
}

}  // namespace perfd
