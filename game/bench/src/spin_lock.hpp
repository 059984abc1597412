#pragma once

#include <atomic>
#include <thread>

namespace perfd::bench::detail {

/// For a few instructions, where a mutex would put one of the game's threads to sleep.
class SpinLock {
 public:
  void lock() noexcept {
    while (locked_.exchange(true, std::memory_order_acquire)) {
      for (int spins = 0; locked_.load(std::memory_order_relaxed); ++spins) {
        // On one core, the holder cannot finish until this thread gives way.
        if (spins >= patience) std::this_thread::yield();
      }
    }
  }

  void unlock() noexcept { locked_.store(false, std::memory_order_release); }

 private:
  static constexpr int patience = 1000;

  std::atomic<bool> locked_{false};
};

}  // namespace perfd::bench::detail
