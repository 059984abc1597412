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

bool Chore::hurry(Seconds patience) {
  std::unique_lock lock{mutex_};
  const std::size_t goal = beats_ + beats_ % 2 + 2;
  woken_ = true;
  alarm_.notify_one();
  return step_ended_.wait_for(lock, patience, [&] { return beats_ >= goal; });
}

Seconds Chore::busy_for() const {
  const std::scoped_lock lock{mutex_};
  return beats_ % 2 == 1 ? Clock::now() - began_ : Clock::duration{};
}

std::string Chore::problem() const {
  const std::scoped_lock lock{mutex_};
  return problem_;
}

void Chore::repeat(const std::stop_token& stop) {
  while (!stop.stop_requested()) {
    {
      const std::scoped_lock lock{mutex_};
      woken_ = false;
      began_ = Clock::now();
      ++beats_;
    }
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
    ++beats_;
    step_ended_.notify_all();
    if (!has_more) alarm_.wait_until(lock, stop, deadline_in(interval_), [this] { return woken_; });
  }
}

}  // namespace perfd
