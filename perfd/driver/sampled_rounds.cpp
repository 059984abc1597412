#include "perfd/driver/sampled_rounds.hpp"

#include <algorithm>
#include <ranges>

#include "perfd/driver/match.hpp"
#include "perfd/explain/profile/functions.hpp"
#include "perfd/support/collect.hpp"
#include "perfd/support/on_exit.hpp"

namespace perfd {
namespace {

constexpr std::size_t most_sampled_rounds = 64;
constexpr std::size_t most_samples = 2'000'000;
/// Native code varies with where its memory lies, and a script with what its compiler chose to do.
constexpr double native_spread = 0.03, script_spread = 0.12;

bool is_cpu_time(const StackSample& sample) {
  return sample.stack->back()->kind != CodeKind::wait;
}

}  // namespace

SampledRounds::SampledRounds(const ProfileJob& job, const ProfileQuestion& question,
                             const Testbed& testbed)
    : job_{job},
      question_{question},
      // Leaves time to stop the games, and to work out the answer.
      last_frame_by_{deadline_in(0.9 * job.time_limit)},
      limit_{testbed.monitor.stop, deadline_in(0.93 * job.time_limit)},
      testbed_{testbed.launcher, {testbed.monitor.report, limit_.token()}} {
  for (const Build* build : {job.base, &job.head}) {
    if (build == nullptr) continue;
    builds_.push_back(
        {*build, sampling_.table, testbed.launcher.profiler_for(*build, sampling_.table)});
  }
}

bool SampledRounds::has_named_the_game() const {
  return std::ranges::count(sampling_.table.frames(), CodeKind::game, &StackFrame::kind) > 0;
}

std::string SampledRounds::advice() const {
  for (const SampledBuild& one : std::views::reverse(builds_)) {
    if (std::string text = one.profiler->advice(); !text.empty()) return text;
  }
  return "";
}

bool SampledRounds::has_room() const {
  return Clock::now() < last_frame_by_ && samples_ < most_samples;
}

void SampledRounds::play() {
  const OnExit at_any_end{[&] { scale_new_frames(); }};
  for (std::size_t next_look = 2; round_ < most_sampled_rounds && has_room();) {
    testbed_.monitor.report({"profiling " + to_string(question_.subject)});
    play_round();
    if (sampling_.frames.empty() || (!has_named_the_game() && !advice().empty())) return;
    if (++round_ == 1) play_unsampled();
    scale_new_frames();
    if (round_ < next_look) continue;
    if (job_.base != nullptr && is_answered(sampling_, question_)) return;
    next_look += next_look / 2;
  }
}

void SampledRounds::play_round() {
  std::vector<SampledBuild*> order = collect(builds_, [](SampledBuild& one) { return &one; });
  if (round_ % 2 == 1) std::ranges::reverse(order);
  plays_apart_ = plays_apart_ || !play_together(order, std::bind_front(&SampledRounds::keep, this));
  if (plays_apart_) play_apart(order.front(), order.back());
}

bool SampledRounds::play_together(std::span<SampledBuild*> builds, const Take& take) {
  std::deque<SampledGame> games;
  const auto rivals = Rivals::if_suspending(job_.plan.config.suspend);
  try {
    for (SampledBuild* build : builds)
      games.emplace_back(*build, question_, job_.plan, testbed_, rivals);
  } catch (const Cancelled&) {
    throw;
  } catch (const Error&) {
    if (games.empty() || round_ > 0) throw;
    return false;
  }

  const Settings& settings = job_.plan.suite.settings;
  warm_up_in_turns(settings, [&](std::size_t frames) {
    for (SampledGame& game : games) game.warm_up(frames);
  });
  for (SampledGame& game : games) game.begin_sampling();
  if (question_.resource() == Resource::time)
    sampling_.spread = builds_.back().gives_stacks ? script_spread : native_spread;
  for (int index = 0; index < settings.frames && has_room(); ++index) {
    SampledFrame frame{round_, static_cast<std::size_t>(index)};
    for (std::size_t side = 0; side < games.size(); ++side)
      side_of(frame, builds[side]) = games[side].play_frame();
    take(std::move(frame));
  }
  for (SampledGame& game : games) game.quit();
  return true;
}

void SampledRounds::play_apart(SampledBuild* first, SampledBuild* second) {
  std::vector<SampledFrame> earlier;
  play_together({&first, 1}, [&](SampledFrame frame) { earlier.push_back(std::move(frame)); });
  play_together({&second, 1}, [&](SampledFrame frame) {
    side_of(frame, first) = std::move(side_of(earlier.at(frame.index), first));
    keep(std::move(frame));
  });
}

std::vector<StackSample>& SampledRounds::side_of(SampledFrame& frame,
                                                 const SampledBuild* build) const {
  return build == &builds_.back() ? frame.head : frame.base;
}

void SampledRounds::keep(SampledFrame frame) {
  samples_ += frame.base.size() + frame.head.size();
  sampling_.frames.push_back(std::move(frame));
}

void SampledRounds::play_unsampled() {
  if (builds_.back().gives_stacks || question_.resource() != Resource::time || !has_room()) return;
  Game game{job_.head, job_.plan.suite.settings, testbed_};
  game.set_up(question_.subject);
  game.warm_up(job_.plan.suite.settings.warmup_frames);
  game.begin_recording();
  game.record(sampling_.frames.size());
  unsampled_ms_ = collect(game.clocks(), &FrameClocks::cpu_ms);
  game.quit();
}

void SampledRounds::scale_new_frames() {
  const auto frames =
      std::span{sampling_.frames}.subspan(std::exchange(scaled_, sampling_.frames.size()));
  double sampled_ms = 0, unsampled_ms = 0;
  for (const SampledFrame& frame : frames) {
    if (frame.index >= unsampled_ms_.size()) break;
    unsampled_ms += unsampled_ms_[frame.index];
    for (const StackSample& sample : frame.head)
      sampled_ms += is_cpu_time(sample) ? sample.amount : 0;
  }
  if (sampled_ms <= 0) return;
  const double scale = std::clamp(unsampled_ms / sampled_ms, 0.25, 2.0);
  for (SampledFrame& frame : frames) {
    for (auto* side : {&frame.base, &frame.head}) {
      for (StackSample& sample : *side) sample.amount *= is_cpu_time(sample) ? scale : 1;
    }
  }
}

}  // namespace perfd
