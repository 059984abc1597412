#pragma once

#include <thread>

#include "perfd/support/clock.hpp"
#include "perfd/support/error.hpp"

namespace perfd {

/// Repeats `work` while it throws an Error other than Rejected, and there is time.
auto retry_for(Seconds timeout, Seconds pause, auto work) {
  for (const auto deadline = deadline_in(timeout);; std::this_thread::sleep_for(pause)) {
    try {
      return work();
    } catch (const Error& error) {
      if (dynamic_cast<const Rejected*>(&error) != nullptr || Clock::now() >= deadline) throw;
    }
  }
}

}  // namespace perfd
