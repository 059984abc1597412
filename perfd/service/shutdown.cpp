#include "perfd/service/shutdown.hpp"

#include <csignal>
#include <cstdlib>
#include <thread>

#include "perfd/service/log.hpp"

namespace perfd {
namespace {

/// Docker kills after ten.
constexpr std::chrono::seconds grace_period{3};

}  // namespace

Shutdown::Shutdown() {
  // Left to their default action, they would not even reach a container's first process.
  sigset_t signals;
  sigemptyset(&signals);
  for (const int number : {SIGINT, SIGTERM}) sigaddset(&signals, number);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);

  std::thread{[signals, stopping = stopping_, is_graceful = is_graceful_] {
    int received = 0;
    sigwait(&signals, &received);
    log_event(Severity::info, "stopping");
    if (*is_graceful) {
      stopping.request_stop();
      std::this_thread::sleep_for(grace_period);
      log_event(Severity::info, "stopped", {{"note", "without waiting for the work under way"}});
    }
    std::_Exit(EXIT_SUCCESS);
  }}.detach();
}

std::stop_token Shutdown::make_graceful() {
  *is_graceful_ = true;
  return stopping_.get_token();
}

}  // namespace perfd
