// Another job on a shared CI machine: it takes every core and churns the caches for 0.1 to 0.7 s,
// rests for 0.1 to 0.7 s, and so on until it is killed.
#include <chrono>
#include <cstddef>
#include <random>
#include <thread>
#include <vector>

namespace {

using Clock = std::chrono::steady_clock;

void churn(Clock::time_point start) {
  std::vector<unsigned char> memory(std::size_t{8} << 20U);
  volatile unsigned char* const bytes = memory.data();
  // Every thread draws the same lengths, so all burst together.
  std::mt19937 random{1};
  const auto next_span = [&] { return std::chrono::milliseconds{100 + random() % 600}; };
  for (Clock::time_point edge = start;;) {
    for (edge += next_span(); Clock::now() < edge;) {
      for (std::size_t at = 0; at < memory.size(); at += 64) bytes[at] = bytes[at] + 1;
    }
    edge += next_span();
    std::this_thread::sleep_until(edge);
  }
}

}  // namespace

int main() {
  const Clock::time_point start = Clock::now();
  std::vector<std::jthread> threads(std::thread::hardware_concurrency());
  for (std::jthread& thread : threads) thread = std::jthread{churn, start};
}
