#include "perfd/driver/rivals.hpp"

#include <algorithm>
#include <utility>

namespace perfd {
namespace {

constexpr Seconds stall_time{0.2};
/// A sleep that ended just as the others were woken would end the same way again. So a suspicion is
/// tried with a stall of another length.
constexpr Seconds second_stall_time{1.1};
constexpr Seconds wake_time{0.05};
/// Of one core, for a game that polls.
constexpr double most_idle_share = 0.05;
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
    const Seconds stall = is_suspicious_ ? second_stall_time : stall_time;
    const double before_ms = cpu_ms();
    if (arrives_within(stall)) {
      is_suspicious_ = false;
      break;
    }
    const double stalled_ms = cpu_ms(),
                 idle_share = (stalled_ms - before_ms) / (1000 * stall.count());
    if (idle_share > most_idle_share) continue;

    for (const auto& other : others) other->resume();
    const bool has_event = arrives_within(wake_time);
    for (const auto& other : others) other->suspend();
    const double idle_ms = 1000 * wake_time.count() * idle_share;
    const bool has_gone_on = has_event || cpu_ms() - stalled_ms > 4 * idle_ms + least_progress_ms;
    if (std::exchange(is_suspicious_, has_gone_on) && has_gone_on) throw SharesHelper{};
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
