#include "recorder.hpp"

#include <algorithm>
#include <iomanip>
#include <iterator>
#include <sstream>
#include <stdexcept>
#include <utility>

#include "allocations.hpp"
#include "failure.hpp"
#include "perfd/scope.hpp"
#include "profiler.hpp"

namespace perfd::bench::detail {
namespace {

struct PhaseInfo {
  const char* path;
  const char* scope;
  const char* channel;
  std::function<void()> Scene::* callback;
};

constexpr std::array<PhaseInfo, phase_count> phases{{
    {"/update", "update", "update_ms", &Scene::update},
    {"/draw", "draw", "draw_ms", &Scene::draw},
    {"/present", "present", "present_ms", &Scene::present},
}};

constexpr std::array all_phases{update_phase, draw_phase, present_phase};

}  // namespace

const Scene& find_scene(const Game& game, const std::string& name) {
  std::string known;
  for (const Scene& scene : game.scenes) {
    if (scene.name == name) return scene;
    known += (known.empty() ? "" : ", ") + scene.name;
  }
  throw std::runtime_error{"no scene \"" + name + "\"; the scenes are " + known};
}

Recorder::Recorder(const Game& game, const Scene& scene, const Setup& setup)
    : game_{game}, scene_{scene} {
  if (!scene.setup) throw std::runtime_error{"scene \"" + scene.name + "\" has no setup callback"};
  framebuffer_ = scene.setup(setup);
  throw_if_failed();
  shared_profiler.turn_on();
}

Recorder::~Recorder() {
  abandon();
  shared_profiler.turn_off();
}

Recording Recorder::play(std::size_t frames) {
  expect(frames);
  while (frames_recorded_ < frames) {
    begin_frame();
    run_phases();
    end_frame();
  }
  return take();
}

void Recorder::expect(std::size_t frames) {
  frames_expected_ = frames;
  frames_recorded_ = 0;
  channels_.clear();
  for (auto& [scope, column] : scope_ms_) column.assign(frames, 0);
}

void Recorder::begin_frame() noexcept {
  active_profiler = &shared_profiler;
  shared_profiler.begin_frame();
  frame_ = {{}, {}, {}, {}, allocation_totals.calls, allocation_totals.bytes};
  frame_.began = Clock::now();
}

void Recorder::begin_phase(Phase phase) noexcept {
  end_phase(Clock::now());
  frame_.phase = phase;
  shared_profiler.begin_section(phases[phase].path);
}

void Recorder::end_phase(Clock::time_point now) noexcept {
  const double ms = milliseconds(now - std::exchange(frame_.phase_began, now));
  if (frame_.phase)
    frame_.phase_ms[*frame_.phase] = frame_.phase_ms[*frame_.phase].value_or(0) + ms;
}

void Recorder::run_phases() {
  for (const Phase phase : all_phases) {
    const std::function<void()>& callback = scene_.*phases[phase].callback;
    if (!callback) continue;
    begin_phase(phase);
    callback();
  }
}

void Recorder::end_frame() {
  const Clock::time_point ended = Clock::now();
  const std::uint64_t allocations = allocation_totals.calls - frame_.allocations_before;
  const std::uint64_t bytes = allocation_totals.bytes - frame_.bytes_before;
  shared_profiler.end_frame();
  active_profiler = nullptr;
  end_phase(ended);

  // From here to the next frame nothing is timed or counted, so the columns may grow.
  const double frame_ms = milliseconds(ended - frame_.began);
  record("frame_ms", frame_ms);
  if (!phase_channels_) {
    std::copy_if(all_phases.begin(), all_phases.end(),
                 std::back_inserter(phase_channels_.emplace()),
                 [&](Phase phase) { return frame_.phase_ms[phase].has_value(); });
  }
  for (const Phase phase : *phase_channels_)
    record(phases[phase].channel, frame_.phase_ms[phase].value_or(0));
  if (allocation_totals.counting) {
    record("allocations", static_cast<double>(allocations));
    record("allocated_kb", static_cast<double>(bytes) / 1024);
  }
  for (const Counter& counter : game_.counters) record(counter.name, counter.read());
  record_scopes(frame_ms);
  ++frames_recorded_;

  throw_if_failed();
  if (const std::string mistake = shared_profiler.mistake(); !mistake.empty())
    throw std::runtime_error{"scene \"" + scene_.name + "\" " + mistake};
}

void Recorder::abandon() noexcept {
  if (std::exchange(active_profiler, nullptr) != nullptr) shared_profiler.end_frame();
}

Recording Recorder::take() {
  Recording recording{std::move(channels_), {}};
  for (auto& [scope, column] : scope_ms_)
    recording.scopes[shared_profiler.tree().path(scope)] = std::move(column);
  for (const Phase phase : phase_channels_.value_or(std::vector<Phase>{}))
    recording.scopes.erase(phases[phase].scope);
  return recording;
}

std::string Recorder::state_hash() const {
  if (!scene_.state_hash) return {};
  std::ostringstream text;
  text.imbue(std::locale::classic());
  text << std::hex << std::setfill('0') << std::setw(16) << scene_.state_hash();
  return text.str();
}

void Recorder::record(const std::string& channel, double value) {
  channels_.try_emplace(channel, frames_expected_).first->second[frames_recorded_] = value;
}

void Recorder::record_scopes(double frame_ms) {
  for (std::size_t scope = 1; scope <= shared_profiler.tree().size(); ++scope) {
    // A worker's stopwatch is read a moment before the frame begins, and a moment after it ends.
    const double ms = std::min(shared_profiler.elapsed_ms(scope), frame_ms);
    // A level of a path that nothing enters is left out, or it would be less than its children.
    if (ms == 0 && shared_profiler.calls(scope) == 0) continue;
    scope_ms_.try_emplace(scope, frames_expected_).first->second[frames_recorded_] = ms;
  }
}

}  // namespace perfd::bench::detail
