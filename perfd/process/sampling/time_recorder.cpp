#include <algorithm>
#include <fstream>

#include "perfd/process/sampling/recorder.hpp"
#include "perfd/process/sampling/stop_timer.hpp"
#include "perfd/process/sampling/thread_clocks.hpp"
#include "perfd/support/error.hpp"

namespace perfd::sampling {
namespace {

/// In a virtual machine, a sample can hold the game up for a third of this.
constexpr double shortest_period_ms = 0.2;
/// At each tick, every thread's clocks are read.
constexpr double period_per_thread_ms = 0.008;

/// A system call that is being restarted is one instruction back.
bool is_same_place(const Registers& first, const Registers& second) {
  const Address apart = std::max(first.pc(), second.pc()) - std::min(first.pc(), second.pc());
  return first.sp() == second.sp() && (apart == 0 || (apart == system_call_instruction.size() &&
                                                      (first.was_asleep || second.was_asleep)));
}

/// What a thread has been doing since its last stop.
enum class Doing { nothing, sleeping, running };

/// What is known of one thread.
struct Watch {
  explicit Watch(const TracedThread& thread) : files{thread.id}, number{thread.number} {
    std::getline(std::ifstream{fmt::format("/proc/{}/comm", thread.id)}, name);
    // The threads of a pool differ only in their numbers.
    name.erase(name.find_last_not_of("0123456789-_:# ") + 1);
    name += " threads";
  }

  ThreadFiles files;
  std::size_t number;
  std::string name;
  /// When it was last stopped, or seen asleep.
  ThreadClocks seen;
  /// Whether it has slept since its last sample, so that its clock shows only part of a period.
  bool has_slept = true;
  /// Whether it has been interrupted for a sample.
  bool is_wanted = false;
  /// Whether it has been found waiting for a child between two frames.
  bool is_launcher = false;
  /// When the wait that we keep starting again is due to end.
  std::optional<double> epoll_ends_ms;
  /// At its last stop in this frame.
  std::optional<Registers> stopped_with;
  bool was_in_call = false;
  /// Whether it has yet to leave the call in which it was held between two frames.
  bool is_held = false;
  /// Whether it was at its last sample. If so, `wait` is what has not yet been counted.
  bool is_asleep = false;
  RawSample wait;
};

class TimeRecorder final : public Recorder {
 public:
  explicit TimeRecorder(Tracer& tracer) : tracer_{tracer} {
    if (own_files_.clocks().slices == 0) throw Error{"this kernel keeps no schedstat in /proc"};
    period_ms_ = std::max(shortest_period_ms, period_per_thread_ms * tracer_.threads().size());
    for (const pid_t process : busy_processes())
      period_ms_ = start_stop_timer(tracer_.await_stop(process), period_ms_);
    stop_cost_ms_ = period_ms_ / 10;
    usual_slice_ms_ = 0.75 * period_ms_;
  }

  std::vector<RawSample> record(const std::atomic<bool>& is_over) override {
    begin_frame();
    for (bool is_last = false; !is_last;) {
      TracedThread* thread = tracer_.next_stop();
      forget_ended();
      if (thread == nullptr) {
        is_helped_ = true;
        is_last = tracer_.is_finished();
        continue;
      }
      const Doing doing = inspect(*thread);
      if (&watch_of(*thread) != lead_ && doing != Doing::sleeping) is_helped_ = true;
      // Without this care, a game with many threads could be stopped for good.
      if (thread->has_ticked && doing != Doing::nothing)
        look_at_others(*thread, doing == Doing::running);
      is_last = is_over;
      if (!is_last) resume(*thread);
    }
    tracer_.interrupt_all();
    return std::exchange(samples_, {});
  }

 private:
  /// A timer would only wake a launcher script. What has none is sampled at the others' ticks.
  std::vector<pid_t> busy_processes() {
    std::map<pid_t, double> running_ms;
    double most_ms = 0;
    for (const auto& [id, thread] : tracer_.threads()) {
      running_ms[thread.process] += watch_of(thread).files.clocks().running_ms;
      most_ms = std::max(most_ms, running_ms[thread.process]);
    }
    std::vector<pid_t> busy;
    for (const auto& [process, ms] : running_ms) {
      if (ms >= most_ms / 3) busy.push_back(process);
    }
    return busy;
  }

  double now_ms() const { return milliseconds(Clock::now() - began_); }
  Watch& watch_of(const TracedThread& thread) {
    return watches_.try_emplace(thread.id, thread).first->second;
  }

  void begin_frame() {
    began_ = Clock::now();
    ticked_ms_ = 0;
    for (auto& [id, thread] : tracer_.threads()) {
      Watch& watch = watch_of(thread);
      watch.seen = watch.files.clocks();
      watch.has_slept = watch.is_held = true;
      watch.is_wanted = false;
      watch.stopped_with.reset();
      // A wait that had not ended with the last frame was for this one's request.
      watch.wait.amount = 0;
      watch.is_asleep = false;
      if (thread.is_stopped) resume(thread);
    }
  }

  void forget_ended() {
    std::erase_if(watches_, [&](const auto& entry) {
      const bool has_ended = !tracer_.threads().contains(entry.first);
      if (has_ended && lead_ == &entry.second) lead_ = nullptr;
      return has_ended;
    });
  }

  void resume(TracedThread& thread) {
    if (&watch_of(thread) == lead_) lead_resumed_ms_ = now_ms() - own_files_.clocks().queued_ms;
    Tracer::resume(thread);
  }

  /// Takes a stopped thread's sample, if it is due one.
  Doing inspect(const TracedThread& thread) {
    Watch& watch = watch_of(thread);
    const std::optional<Registers> registers = read_registers(thread.id);
    if (!registers) return Doing::nothing;
    const std::optional<Registers> last = std::exchange(watch.stopped_with, registers);
    if (!last && registers->was_asleep && is_wait_of_launcher(*registers->system_call))
      watch.is_launcher = true;
    const bool has_stayed = !last || is_same_place(*last, *registers);
    keep_waiting(thread, *registers, last && has_stayed);
    // A stop for a reason of its own says nothing of where its time goes. Nor does a tick that came
    // while we dealt with one.
    const bool is_due = std::exchange(watch.is_wanted, false) || thread.has_ticked;
    const bool was_in_call = std::exchange(watch.was_in_call, thread.is_in_call);
    if (!is_due || (was_in_call && has_stayed)) return Doing::nothing;

    const ThreadClocks before = std::exchange(watch.seen, watch.files.clocks());
    const double ran_ms = watch.seen.running_ms - before.running_ms;
    if (ran_ms > 0) stop_cost_ms_ = std::min(stop_cost_ms_, ran_ms);
    const bool has_idled = has_stayed && ran_ms < usual_slice_ms_ / 2;
    watch.is_held &= has_stayed && (has_idled || registers->was_asleep);
    if (watch.is_held) return registers->was_asleep ? Doing::sleeping : Doing::nothing;
    // The oldest thread that takes part plays the frames.
    if (!watch.is_launcher &&
        (lead_ == nullptr || lead_->is_launcher || watch.number < lead_->number))
      lead_ = &watch;

    // No signal wakes a thread that waits for the disk, and a sleep may end with the tick itself.
    const double slept_ms = &watch == lead_ && registers->system_call ? lead_slept_ms(before) : 0;
    if (registers->was_asleep || slept_ms > period_ms_ / 2) {
      if (&watch == lead_) see_asleep(thread, *registers, slept_ms);
      watch.has_slept = true;
      return Doing::sleeping;
    }
    // A tick that came while it was stopped has stopped it again at once.
    if (has_idled) return Doing::nothing;
    end_wait(watch);
    see_running(thread, *registers, ran_ms - stop_cost_ms_);
    return Doing::running;
  }

  void keep_waiting(const TracedThread& thread, const Registers& registers, bool is_same_wait) {
    std::optional<double>& ends_ms = watch_of(thread).epoll_ends_ms;
    const std::optional<double> timeout_ms = timeout_of_broken_wait(registers);
    if (!is_same_wait) ends_ms.reset();
    if (!timeout_ms || thread.signal != 0) return;
    if (!ends_ms) ends_ms = now_ms() + *timeout_ms - period_ms_;
    const bool has_timed_out = now_ms() >= *ends_ms;
    mend_wait(thread.id, has_timed_out);
    if (has_timed_out) ends_ms.reset();
  }

  /// Since it was last resumed.
  double lead_slept_ms(const ThreadClocks& before) {
    const ThreadClocks& now = lead_->seen;
    // Being resumed took one slice.
    if (now.slices < before.slices + 2) return 0;
    return now_ms() - own_files_.clocks().queued_ms - lead_resumed_ms_ -
           (now.running_ms - before.running_ms) - (now.queued_ms - before.queued_ms);
  }

  void see_running(const TracedThread& thread, const Registers& registers, double ms) {
    Watch& watch = watch_of(thread);
    // A tick lands anywhere in its period with equal chance, so each stands for a whole one.
    if (std::exchange(watch.has_slept, false)) {
      ms = std::max(ms, usual_slice_ms_);
    } else if (ms < period_ms_) {
      usual_slice_ms_ += (ms - usual_slice_ms_) / 64;
    }
    const bool leads = &watch == lead_;
    samples_.push_back({unwind(registers, *thread.space), ms, now_ms(),
                        leads ? Activity::leading : Activity::helping, leads ? "" : watch.name});
  }

  void see_asleep(const TracedThread& thread, const Registers& registers, double slept_ms) {
    Backtrace trace = unwind(registers, *thread.space);
    if (lead_->is_asleep && trace == lead_->wait.trace) return;
    end_wait(*lead_);
    lead_->is_asleep = true;
    lead_->wait = {.trace = std::move(trace),
                   .at_ms = now_ms() - slept_ms,
                   .wait = reason_for_wait(registers.system_call.value())};
    ticked_ms_ = now_ms() - std::max(usual_slice_ms_, slept_ms);
  }

  void end_wait(Watch& watch) {
    if (watch.wait.amount > 0) samples_.push_back(watch.wait);
    watch.wait.amount = 0;
    watch.is_asleep = false;
  }

  /// Interrupts the other threads that have been at work, and counts the lead's wait.
  void look_at_others(const TracedThread& ticked, bool is_running) {
    for (const auto& [id, thread] : tracer_.threads()) {
      Watch& watch = watch_of(thread);
      if (&thread == &ticked) continue;
      const ThreadClocks now = watch.files.clocks();
      if (now.slices == watch.seen.slices && now.running_ms == watch.seen.running_ms) continue;
      if (watch.files.is_ready()) {
        is_running = watch.is_wanted = true;
      } else if (&watch == lead_ && (!watch.is_asleep || now.slices > watch.seen.slices + 1)) {
        // Our own interruption wakes it for one slice, and that is no new wait.
        watch.is_wanted = true;
      } else if (&watch != lead_) {
        watch.seen = now;
        watch.has_slept = true;
      }
      if (watch.is_wanted) Tracer::interrupt(thread);
    }
    const double elapsed_ms = now_ms() - std::exchange(ticked_ms_, now_ms());
    const bool was_helped = std::exchange(is_helped_, false);
    if (lead_ == nullptr || !lead_->is_asleep) return;
    // If a thread is ready but has had no CPU, the wait is another program's doing.
    const auto is_ready = [](auto& entry) { return entry.second.files.is_ready(); };
    if (is_running) {
      add_to_wait(std::min(elapsed_ms, usual_slice_ms_), Activity::awaiting_help);
    } else if (std::ranges::none_of(watches_, is_ready)) {
      add_to_wait(elapsed_ms, was_helped ? Activity::awaiting_help : Activity::leading);
    }
  }

  void add_to_wait(double ms, Activity activity) {
    RawSample& wait = lead_->wait;
    if (wait.activity != activity && wait.amount > 0) {
      samples_.push_back(wait);
      wait.amount = 0;
    }
    wait.activity = activity;
    wait.amount += ms;
  }

  Tracer& tracer_;
  ThreadFiles own_files_{gettid()};
  std::map<pid_t, Watch> watches_;
  /// The thread that plays the frames.
  Watch* lead_ = nullptr;
  /// Whether another has started, run or ended since the last tick.
  bool is_helped_ = false;
  std::vector<RawSample> samples_;
  Clock::time_point began_;
  double period_ms_ = 0, ticked_ms_ = 0;
  /// By a clock that stands still while we ourselves wait for a CPU.
  double lead_resumed_ms_ = 0;
  /// What it costs a thread to be stopped and resumed, which is the least that it has ever run.
  double stop_cost_ms_ = 0;
  /// How long a thread runs between two ticks.
  double usual_slice_ms_ = 0;
};

}  // namespace

std::unique_ptr<Recorder> record_time(Tracer& tracer) {
  return std::make_unique<TimeRecorder>(tracer);
}

}  // namespace perfd::sampling
