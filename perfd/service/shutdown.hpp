// How the server ends. Whatever it is doing, SIGINT or SIGTERM ends it soon, and with status 0.
// Work that is slow to stop is left behind, which is safe because a crash is.
#pragma once

#include <atomic>
#include <memory>
#include <stop_token>

namespace perfd {

class Shutdown {
 public:
  /// Make it before any other thread starts. At first, a signal ends the process at once.
  Shutdown();

  /// From now on a signal stops this token, and the process has a few seconds to end by itself.
  std::stop_token make_graceful();

 private:
  std::stop_source stopping_;
  /// Shared with a thread that outlives this.
  std::shared_ptr<std::atomic<bool>> is_graceful_ = std::make_shared<std::atomic<bool>>();
};

}  // namespace perfd
