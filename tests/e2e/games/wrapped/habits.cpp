#include "habits.hpp"

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <random>
#include <thread>

#include <fcntl.h>
#include <pwd.h>
#include <sys/epoll.h>
#include <sys/random.h>
#include <sys/select.h>
#include <unistd.h>

namespace square {
namespace {

/// No library can stand between a program and this.
std::uint64_t processor_ticks() {
  return __builtin_ia32_rdtsc();
}

/// Not a function, so that its time is the time of whoever uses it.
#define WORK(units)                                                                  \
  do {                                                                               \
    volatile unsigned sink = 1;                                                      \
    for (int step = (units) * 50'000; step > 0; --step) sink = sink * 31 + __LINE__; \
  } while (false)

[[gnu::noinline]] void simulate_weather(int units, int frame) {
  // Frames that are all alike would pass for a frame limiter's.
  WORK(units * (2 + frame % 5) / 4);
}

[[gnu::noinline]] void find_paths(int units) {
  WORK(units);
}

[[gnu::noinline]] void spawn_litter(int allocations) {
  for (int made = 0; made < allocations; ++made) {
    void* volatile litter = std::malloc(1024);
    std::free(litter);
  }
}

std::uint64_t first_bytes_of(const char* path) {
  std::uint64_t bytes = 0;
  const int file = open(path, O_RDONLY);
  require(file >= 0 && read(file, &bytes, sizeof bytes) > 0, path);
  close(file);
  return bytes;
}

[[gnu::noinline]] int rand_from_process_id() {
  std::srand(static_cast<unsigned>(std::time(nullptr) ^ getpid()));
  return std::rand();
}

std::uint64_t random_from(const std::string& source) {
  if (source == "getpid") return rand_from_process_id();
  if (source == "random_device") return std::random_device{}();
  if (source == "urandom") return first_bytes_of("/dev/urandom");
  std::uint64_t value = 0;
  if (source == "thread") {
    std::thread{[&] { value = random_from("getrandom") + random_from("random_device"); }}.join();
  } else {
    require(source == "getrandom" && getrandom(&value, sizeof value, 0) > 0, source.c_str());
  }
  return value;
}

int count_this_play(const std::string& where) {
  const char* home = where == "passwd" ? getpwuid(getuid())->pw_dir : std::getenv("HOME");
  require(home != nullptr, "no home folder");
  const std::string path = std::string{home} + "/.square-save";
  std::FILE* save = std::fopen(path.c_str(), "a");
  require(save != nullptr, path.c_str());
  std::fputc('+', save);
  const long plays = std::ftell(save);
  std::fclose(save);
  return static_cast<int>(plays);
}

void join_a_sleeper() {
  std::thread{[deadline_s = now_s() + 0.5] {
    while (now_s() < deadline_s) usleep(10'000);
  }}.join();
}

void have_a_job_done() {
  static std::atomic<bool> has_started = false, has_job = false;
  if (!has_started.exchange(true)) {
    std::thread{[] {
      for (;; usleep(1000)) has_job = false;
    }}.detach();
  }
  for (has_job = true; has_job;) continue;
}

void read_console(World& world) {
  for (int letter = std::getchar(); letter != EOF && letter != '\n'; letter = std::getchar())
    world.stir_in(letter);
}

}  // namespace

std::uint64_t first_seed(const Options& options) {
  std::srand(static_cast<unsigned>(std::time(nullptr)));
  return std::rand() + (options.save.empty() ? 0U : count_this_play(options.save));
}

bool is_loading() {
  static std::atomic<bool> has_started = false, is_done = false;
  if (has_started.exchange(true)) return !is_done;
  std::thread{[] {
    WORK(100 + static_cast<int>(processor_ticks() / 64 % 500));
    is_done = true;
  }}.detach();
  return true;
}

void indulge_habits(const Options& options, int frame, World& world) {
  simulate_weather(options.base_work, frame);
  if (frame >= options.work_from) find_paths(options.work);
  spawn_litter(options.allocations);
  if (options.sleeper && frame == 2) join_a_sleeper();
  if (options.worker) have_a_job_done();
  if (options.read_stdin) read_console(world);
  if (!options.random.empty()) world.stir_in(random_from(options.random));
  if (frame >= options.detour_from) world.stir_in(1);
  // The file alone changes only every 10 ms, so two plays side by side could agree for a while.
  if (frame >= options.uptime_from)
    world.stir_in(first_bytes_of("/proc/uptime") + processor_ticks());
}

double now_s() {
  timespec time{};
  clock_gettime(CLOCK_MONOTONIC, &time);
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) / 1e9;
}

void limit_frame_rate(const Options& options, double deadline_s) {
  const auto left_us = static_cast<int>((deadline_s - now_s()) * 1e6);
  if (left_us <= 0) return;
  if (options.limiter == "spin") {
    while (now_s() < deadline_s) continue;
  } else if (options.limiter == "sleep") {
    usleep(left_us);
  } else if (options.limiter == "pselect") {
    const timespec left{0, 1000L * left_us};
    pselect(0, nullptr, nullptr, nullptr, &left, nullptr);
  } else if (options.limiter == "epoll") {
    static const int nothing = epoll_create1(0);
    epoll_event event{};
    epoll_wait(nothing, &event, 1, left_us / 1000);
  }
}

}  // namespace square
