#include "perfd/driver/rivals.hpp"

#include <algorithm>

namespace perfd {
namespace {

constexpr Seconds stall_time{0.2};
/// Short, so that a sleep seldom ends in it by chance.
constexpr Seconds wake_time{0.05};
/// Of a stall, for a game that polls.
constexpr double most_idle_cpu_ms = 10;
constexpr double least_progress_ms = 0.2;

}  // namespace

Transport::Event Rivals::next_event(const GameProcess& game, Clock::time_point deadline) {
  Transport::Event event{Transport::Event::timed_out};
  const auto arrives_within = [&](Seconds wait) {
    event = game.transport->next_event(std::min(deadline, deadline_in(wait)));
    return event.kind != Transport::Event::timed_out;
  };
  const auto cpu_ms = [&] { return game.probes->cpu_usage().cpu_ms; };

  if (arrives_within(stall_time)) return event;
  const auto others = with_helpers(game);
  if (others.empty()) return game.transport->next_event(deadline);

  while (Clock::now() < deadline) {
    const double before_ms = cpu_ms();
    if (arrives_within(stall_time)) break;
    const double stalled_ms = cpu_ms(), idle_ms = stalled_ms - before_ms;
    if (idle_ms > most_idle_cpu_ms) continue;

    for (const auto& other : others) other->resume();
    const bool has_event = arrives_within(wake_time);
    for (const auto& other : others) other->suspend();
    const bool has_gone_on = has_event || cpu_ms() - stalled_ms > idle_ms + least_progress_ms;
    stalls_ended_ = has_gone_on ? stalls_ended_ + 1 : 0;
    if (stalls_ended_ == 2) throw SharesHelper{};
    if (has_event) break;
  }
  return event;
}

std::vector<std::shared_ptr<ProcessControl>> Rivals::with_helpers(const GameProcess& game) const {
  std::vector<std::shared_ptr<ProcessControl>> found;
  for (const Rival& rival : games_) {
    const std::shared_ptr<Probes> probes = rival.probes.lock();
    if (probes && probes != game.probes && probes->process_ids().size() > 1)
      found.push_back(rival.control.lock());
  }
  return found;
}

}  // namespace perfd
