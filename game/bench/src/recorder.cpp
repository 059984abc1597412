#include "recorder.hpp"

#include <iomanip>
#include <sstream>
#include <stdexcept>

#include "allocations.hpp"
#include "perfd/scope.hpp"

namespace perfd::bench::detail {
namespace {

/// Switches this thread's scopes on for its lifetime.
class Profiling {
 public:
  explicit Profiling(Profiler& profiler) { active_profiler = &profiler; }
  ~Profiling() { active_profiler = nullptr; }
  Profiling(const Profiling&) = delete;
  Profiling& operator=(const Profiling&) = delete;
};

Clock::time_point run_phase(const char* name, const std::function<void()>& phase) {
  if (phase) {
    const Scope scope{name};
    phase();
  }
  return Clock::now();
}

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
}

Recording Recorder::play(std::size_t frames) {
  Recording recording;
  std::vector<std::vector<double>> scope_ms;
  for (std::size_t index = 0; index < frames; ++index) {
    const Frame frame = play_frame();

    // From here to the next frame nothing is timed or counted, so the columns may grow.
    const auto record = [&](const std::string& channel, double value) {
      recording.channels.try_emplace(channel, frames).first->second[index] = value;
    };
    record("frame_ms", frame.frame_ms);
    if (scene_.update) record("update_ms", frame.update_ms);
    if (scene_.draw) record("draw_ms", frame.draw_ms);
    if (scene_.present) record("present_ms", frame.present_ms);
    if (allocation_totals.counting) {
      record("allocations", frame.allocations);
      record("allocated_kb", frame.allocated_kb);
    }
    for (const Counter& counter : game_.counters) record(counter.name, counter.read());

    while (scope_ms.size() < profiler_.scope_count()) scope_ms.emplace_back(frames);
    for (std::size_t scope = 1; scope <= profiler_.scope_count(); ++scope) {
      scope_ms[scope - 1][index] = profiler_.elapsed_ms(scope);
    }
  }

  if (profiler_.overflowed()) {
    throw std::runtime_error{"scene \"" + scene_.name + "\" has more than " +
                             std::to_string(Profiler::capacity) +
                             " scopes; is one inside a recursive function?"};
  }
  for (std::size_t scope = 1; scope <= scope_ms.size(); ++scope) {
    // The top-level scopes are the three phases, which are channels already.
    if (profiler_.is_top_level(scope)) continue;
    recording.scopes[profiler_.path(scope)] = std::move(scope_ms[scope - 1]);
  }
  return recording;
}

std::string Recorder::state_hash() const {
  if (!scene_.state_hash) return {};
  std::ostringstream text;
  text.imbue(std::locale::classic());
  text << std::hex << std::setfill('0') << std::setw(16) << scene_.state_hash();
  return text.str();
}

Recorder::Frame Recorder::play_frame() {
  profiler_.start_frame();
  const Profiling profiling{profiler_};
  const std::uint64_t calls_before = allocation_totals.calls;
  const std::uint64_t bytes_before = allocation_totals.bytes;

  const Clock::time_point started = Clock::now();
  const Clock::time_point updated = run_phase("update", scene_.update);
  const Clock::time_point drawn = run_phase("draw", scene_.draw);
  const Clock::time_point presented = run_phase("present", scene_.present);

  return {milliseconds(updated - started),
          milliseconds(drawn - updated),
          milliseconds(presented - drawn),
          milliseconds(presented - started),
          static_cast<double>(allocation_totals.calls - calls_before),
          static_cast<double>(allocation_totals.bytes - bytes_before) / 1024};
}

}  // namespace perfd::bench::detail
