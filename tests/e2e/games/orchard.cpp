// A native game with no scopes and no library. The tests make one function slower by editing the
// `0` that is marked with its name.
#include <array>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
#include <thread>

#include <sys/epoll.h>
#include <sys/mman.h>
#include <unistd.h>

/// In a shared library.
int ripen(int steps);

namespace orchard {
namespace {

volatile unsigned sink = 1;
void* volatile kept = nullptr;
int frame = 0, allocations = 0;

/// Not a function, so that its time is the time of whoever uses it.
#define WORK(units)                                                            \
  do {                                                                         \
    for (int step = (units) * 150'000; step > 0; --step) sink = sink * 31 + 7; \
  } while (false)

template <typename Fruit>
struct Basket {
  [[gnu::always_inline]] void weigh() const { WORK(1 + /* inlined */ 0); }
};

[[gnu::noinline]] void harvest() {
  Basket<float>{}.weigh();
  // Frames that are all alike would pass for a frame limiter's.
  WORK(1 + frame % 4);
}

[[gnu::noinline]] int depth_of_roots() {
  return 1 + /* elsewhere */ 0;
}

[[gnu::noinline]] void dig() {
  WORK(depth_of_roots());
}

/// Ends in a jump, and so leaves no frame on the stack.
[[gnu::noinline]] void rest() {
  const int microseconds = 500 * /* sleep */ 0;
  if (microseconds > 0) usleep(microseconds);
}

/// A stop would end this wait early, and the loop would then never end.
[[gnu::noinline]] void listen() {
  static const int events = epoll_create1(0);
  epoll_event event{};
  while (epoll_wait(events, &event, 1, /* epoll */ 0) < 0) sink = 1;
}

[[gnu::noinline]] void clear_ground() {
  static std::array<char, 4 << 20> ground;
  for (int pass = 0; pass < 4 * /* libc */ 0; ++pass) {
    kept = ground.data();
    std::memset(kept, pass, ground.size());
  }
}

[[gnu::noinline]] void plant() {
  for (int seed = 0; seed < /* allocation */ 0; ++seed, ++allocations) {
    kept = new std::array<char, 2048>;
    delete static_cast<std::array<char, 2048>*>(kept);
  }
}

[[gnu::noinline]] void storm() {
  if (frame == 7) WORK(8 * /* hitch */ 0);
}

/// Calls machine code that is in no file: a loop that counts its argument down.
[[gnu::noinline]] void cast_spell() {
  static void* const code = [] {
    constexpr std::array<unsigned char, 5> loop{0xff, 0xcf, 0x7f, 0xfc, 0xc3};
    void* page = mmap(nullptr, loop.size(), PROT_READ | PROT_WRITE | PROT_EXEC,
                      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return std::memcpy(page, loop.data(), loop.size());
  }();
  reinterpret_cast<void (*)(int)>(code)(1'000'000 * /* generated */ 0);
  sink = 1;
}

[[gnu::noinline]] void prune() {
  WORK(1 + /* thread */ 0);
}

[[gnu::noinline]] void press_cider() {
  WORK(1 + /* process */ 0);
}

/// Two pipes, to have another thread or process work once and to wait for it.
class Worker {
 public:
  Worker() {
    if (pipe(orders_.data()) != 0 || pipe(answers_.data()) != 0) std::abort();
  }
  void ask() const { static_cast<void>(pass(orders_[1], answers_[0])); }
  void serve(void (*work)()) const {
    char byte = 0;
    for (bool is_asked = read(orders_[0], &byte, 1) == 1; is_asked;) {
      work();
      is_asked = pass(answers_[1], orders_[0]);
    }
  }

 private:
  static bool pass(int to, int from) {
    char byte = 0;
    return write(to, &byte, 1) == 1 && read(from, &byte, 1) == 1;
  }

  std::array<int, 2> orders_{}, answers_{};
};

void play_frame(const Worker& thread, const Worker& process) {
  harvest();
  dig();
  rest();
  listen();
  clear_ground();
  plant();
  storm();
  cast_spell();
  sink = ripen(150'000);
  thread.ask();
  process.ask();
}

}  // namespace
}  // namespace orchard

int main() {
  using namespace orchard;
  static const Worker thread, process;
  if (fork() == 0) {
    process.serve(press_cider);
    return 0;
  }
  std::thread{[] {
    // As the threads of graphics drivers do.
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, nullptr);
    thread.serve(prune);
  }}.detach();

  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  std::puts(R"(@perfd {"protocol":1,"game":"orchard","scenes":[{"name":"autumn"}]})");
  for (std::array<char, 1000> line{}; std::fgets(line.data(), line.size(), stdin) != nullptr;) {
    if (std::strstr(line.data(), "quit") != nullptr) break;
    const char* frames = std::strstr(line.data(), "\"frames\":");
    if (frames == nullptr) {
      frame = 0;
      std::puts(R"(@perfd {"width":320,"height":180})");
      continue;
    }
    std::string times, counts;
    for (int left = std::atoi(std::strchr(frames, ':') + 1); left > 0; --left, ++frame) {
      const auto started = std::chrono::steady_clock::now();
      allocations = 0;
      play_frame(thread, process);
      const std::chrono::duration<double, std::milli> time =
          std::chrono::steady_clock::now() - started;
      times += std::to_string(time.count()) + (left > 1 ? "," : "");
      counts += std::to_string(allocations) + (left > 1 ? "," : "");
    }
    std::printf("@perfd {\"channels\":{\"frame_ms\":[%s],\"allocations\":[%s]}}\n", times.c_str(),
                counts.c_str());
  }
}
