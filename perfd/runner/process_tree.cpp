#include "perfd/runner/process_tree.hpp"

#include <csignal>
#include <fstream>

namespace perfd {
namespace {

namespace fs = std::filesystem;

/// Scanning costs more than a whole turn of a fast game may.
constexpr std::chrono::milliseconds scan_interval{100};

fs::path proc(pid_t process) {
  return fs::path{"/proc"} / std::to_string(process);
}

/// Any process or thread may end while we look, which is no error.
std::vector<fs::path> threads_of(pid_t process) {
  std::vector<fs::path> threads;
  std::error_code ended;
  for (fs::directory_iterator entry{proc(process) / "task", ended};
       !ended && entry != fs::directory_iterator{}; entry.increment(ended)) {
    threads.push_back(entry->path());
  }
  return threads;
}

}  // namespace

std::vector<pid_t> ProcessTree::descendants() const {
  std::vector<pid_t> found{warden_};
  for (std::size_t next = 0; next < found.size(); ++next) {
    for (const fs::path& thread : threads_of(found[next])) {
      std::ifstream children{thread / "children"};
      for (pid_t child = 0; children >> child;) found.push_back(child);
    }
  }
  found.erase(found.begin());
  return found;
}

void ProcessTree::suspend() {
  if (Clock::now() >= next_scan_) {
    groups_.clear();
    for (const pid_t process : descendants()) {
      if (const pid_t group = getpgid(process); group > 1 && group != warden_)
        groups_.insert(group);
    }
    next_scan_ = Clock::now() + scan_interval;
  }
  for (const pid_t group : groups_) killpg(group, SIGSTOP);
}

void ProcessTree::resume() {
  for (const pid_t group : groups_) killpg(group, SIGCONT);
}

void ProcessTree::reset_peak_memory() const {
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
    for (const fs::path& thread : threads_of(process)) {
      double running_ns = 0;
      double waiting_ns = 0;
      std::ifstream{thread / "schedstat"} >> running_ns >> waiting_ns;
      total_ns += waiting_ns;
    }
  }
  return total_ns / 1e6;
}

}  // namespace perfd
