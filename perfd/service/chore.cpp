#include "perfd/service/chore.hpp"

#include "perfd/service/log.hpp"

namespace perfd {

void Chore::start(const std::stop_token& stop) {
  thread_ = std::jthread{[this, stop] { repeat(stop); }};
}

void Chore::wake() {
  const std::scoped_lock lock{mutex_};
  woken_ = true;
  alarm_.notify_one();
}

std::string Chore::problem() const {
  const std::scoped_lock lock{mutex_};
  return problem_;
}

void Chore::repeat(const std::stop_token& stop) {
  while (!stop.stop_requested()) {
    bool has_more = false;
    std::string problem;
    try {
      has_more = step_();
    } catch (const std::exception& error) {
      if (stop.stop_requested()) return;
      problem = error.what();
    }
    // Once, not every time round.
    if (problem != this->problem()) {
      log_event(problem.empty() ? Severity::info : Severity::error,
                problem.empty() ? "recovered" : "stalled", {{"in", name_}, {"why", problem}});
    }

    std::unique_lock lock{mutex_};
    problem_ = std::move(problem);
    if (!has_more) alarm_.wait_until(lock, stop, deadline_in(interval_), [this] { return woken_; });
    woken_ = false;
  }
}

}  // namespace perfd
