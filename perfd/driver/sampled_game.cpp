#include "perfd/driver/sampled_game.hpp"

#include <algorithm>
#include <cmath>

#include "perfd/support/collect.hpp"

namespace perfd {
namespace {

/// When a phase was under way, in ms from the frame's start. All of it, if the game does not say.
Interval time_of_phase(const Round& frame, const std::string& phase) {
  double start_ms = 0;
  for (const std::string_view each : phases) {
    const auto channel = frame.channels.find(std::string{each} + "_ms");
    if (channel == frame.channels.end()) continue;
    if (each == phase) return {start_ms, start_ms + channel->second.front()};
    start_ms += channel->second.front();
  }
  return {0, HUGE_VAL};
}

}  // namespace

SampledGame::SampledGame(SampledBuild& source, const ProfileQuestion& question, const Plan& plan,
                         const Testbed& testbed, const std::shared_ptr<Rivals>& rivals)
    : source_{source},
      resource_{question.resource().value()},
      phase_{question.phase()},
      game_{source.build, plan.suite.settings, testbed, {rivals}} {
  source_.gives_stacks = game_.gives_stacks_for(resource_);
  if (!source_.gives_stacks && !rivals)
    throw Error{"the profiler has to stop the game, and perf.toml says suspend = false"};
  game_.set_up(question.subject);
}

void SampledGame::begin_sampling() {
  if (!source_.gives_stacks) sampler_ = game_.attach(*source_.profiler, resource_);
}

std::vector<StackSample> SampledGame::play_frame() {
  if (!sampler_) return ask_adapter();
  const auto [frame, samples] = game_.sample_frame(*sampler_);
  const auto [start_ms, end_ms] = time_of_phase(frame, phase_);
  // The game reads its request before it starts its clock, in some of the time that it leaves out.
  const double left_out_ms =
      samples.empty() ? 0 : samples.back().at_ms - frame.channels.at("frame_ms").front();
  const double slack_ms = std::clamp(left_out_ms, 0.2, 0.6);
  return collect(samples, [&](const TimedSample& timed) {
    StackSample sample = timed;
    sample.is_in_phase = start_ms <= timed.at_ms && timed.at_ms <= end_ms + slack_ms;
    return sample;
  });
}

std::vector<StackSample> SampledGame::ask_adapter() {
  StackTable& table = source_.table;
  return collect(game_.ask_for_stacks(resource_), [&](protocol::ScriptStack& script) {
    Stack stack{table.add({{"main thread"}, CodeKind::thread})};
    for (StackFrame& frame : script.frames) {
      std::string& file = frame.function.file;
      if (!file.empty()) file = source_.sources.find(file);
      stack.push_back(table.add(std::move(frame)));
    }
    return StackSample{.stack = table.add(std::move(stack)),
                       .amount = script.amount,
                       .is_in_phase = script.phase.empty() || script.phase == phase_};
  });
}

void SampledGame::quit() {
  const auto quit = [&] {
    try {
      game_.quit();
    } catch (const Error&) {
      // A leak checker fails at the exit of any traced program, and the samples are no worse.
      return;
    }
  };
  if (!sampler_) return quit();
  sampler_->sample(quit);
}

}  // namespace perfd
