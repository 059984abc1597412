#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

#include "perfd/support/clock.hpp"

namespace perfd {

/// A stop token that follows another, and also stops by itself at a deadline.
class TimeLimit {
 public:
  TimeLimit(const std::stop_token& outer, Clock::time_point deadline)
      : follower_{outer, [this] { source_.request_stop(); }},
        timer_{[this, deadline](const std::stop_token& ended) {
          std::mutex unshared;
          std::unique_lock lock{unshared};
          std::condition_variable_any{}.wait_until(lock, ended, deadline, [] { return false; });
          source_.request_stop();
        }} {}

  std::stop_token token() const { return source_.get_token(); }

 private:
  std::stop_source source_;
  std::stop_callback<std::function<void()>> follower_;
  std::jthread timer_;
};

}  // namespace perfd
