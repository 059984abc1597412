#include "perfd/service/periodic_task.hpp"

#include "perfd/service/log.hpp"

namespace perfd {

void PeriodicTask::start(const std::stop_token& stop) {
  stop_ = stop;
  thread_ = std::jthread{[this] { repeat(); }};
}

void PeriodicTask::wake() {
  const std::scoped_lock lock{mutex_};
  woken_ = true;
  wakeup_.notify_one();
}

bool PeriodicTask::run_now(Seconds timeout) {
  std::unique_lock lock{mutex_};
  const std::size_t goal = transitions_ + transitions_ % 2 + 2;
  woken_ = true;
  wakeup_.notify_one();
  return step_ended_.wait_until(lock, stop_, deadline_in(timeout),
                                [&] { return transitions_ >= goal; });
}

Seconds PeriodicTask::busy_for() const {
  const std::scoped_lock lock{mutex_};
  return transitions_ % 2 == 1 ? Clock::now() - began_ : Clock::duration{};
}

std::string PeriodicTask::problem() const {
  const std::scoped_lock lock{mutex_};
  return problem_;
}

void PeriodicTask::repeat() {
  while (!stop_.stop_requested()) {
    {
      const std::scoped_lock lock{mutex_};
      woken_ = false;
      began_ = Clock::now();
      ++transitions_;
    }
    bool has_more = false;
    std::string problem;
    try {
      has_more = step_();
    } catch (const std::exception& error) {
      if (stop_.stop_requested()) return;
      problem = error.what();
    }
    // Once, not every time round.
    if (problem != this->problem()) {
      log_event(problem.empty() ? Severity::info : Severity::error,
                problem.empty() ? "recovered" : "stalled", {{"in", name_}, {"why", problem}});
    }

    std::unique_lock lock{mutex_};
    problem_ = std::move(problem);
    ++transitions_;
    step_ended_.notify_all();
    if (!has_more)
      wakeup_.wait_until(lock, stop_, deadline_in(interval_), [this] { return woken_; });
  }
}

}  // namespace perfd
