#include "game/bench/wrap/frames.hpp"

#include <thread>
#include <utility>

#include <fmt/core.h>
#include <pthread.h>

#include "game/bench/wrap/caller.hpp"
#include "game/bench/wrap/conversation.hpp"
#include "game/bench/wrap/meter.hpp"
#include "game/bench/wrap/time/rest.hpp"
#include "game/bench/wrap/time/stopwatch.hpp"
#include "game/bench/wrap/time/virtual_clock.hpp"
#include "game/bench/wrap/x11/events.hpp"
#include "game/bench/wrap/x11/input.hpp"

namespace perfd::wrap {
namespace {

using namespace std::chrono_literals;

constinit std::atomic<int> number = 0;
/// In a child that was forked later, or a process that found no driver to talk to.
constinit std::atomic<bool> is_dismissed = false;
constinit thread_local bool is_ending_frame = false;

class Stepper {
 public:
  explicit Stepper(Screen& screen) : screen_{&screen} {
    mark_as_drawing();
    is_dismissed = !conversation_.greet(screen);
    pthread_atfork(nullptr, nullptr, [] {
      is_dismissed = true;
      role = Role::bystander;
    });
  }

  void end_shown_frame(Screen& screen, const std::function<void()>& show) {
    screen_ = &screen;
    enlist_this_thread();
    threads().lead = &this_thread;
    meter_.end_drawing();
    {
      const LeadHeld for_the_gpu;
      screen.finish();
    }
    await_rest();
    hand_over(show);
    shown_at_ = std::max(virtual_now(), shown_at_ + tick);
    is_idle_ = false;
    advance_clock(shown_at_);
  }

  void end_idle_frame_if_due() {
    // No limiter sleeps this long.
    constexpr Time first_wait = 100ms, longest_wait = 60s;
    const Time now = virtual_now();
    if (now < (is_idle_ ? idled_at_ + tick : shown_at_ + first_wait)) return;
    if (is_more_input_to_come()) {
      meter_.end_drawing();
      hand_over([] {});
      is_idle_ = true;
      idled_at_ = now;
    } else if (now > std::max(shown_at_, idled_at_) + longest_wait) {
      conversation_.fail(fmt::format(
          "it shows no frame after frame {}, and seems to wait for a person; get past that with "
          "`perfctl record`, or with the scene's `args`",
          number - 1));
    } else if (const Time step = now - std::exchange(looked_at_, now); now > shown_at_ + 1s) {
      // Or a loader that waits for something real would have no time before that.
      const OffClock waiting;
      std::this_thread::sleep_for(std::min<Time>(step, 1s) / 16);
    }
  }

  void say_farewell() { conversation_.say_farewell(number); }

 private:
  /// Showing is off the clock: it is the display's work, and not the game's.
  void hand_over(const std::function<void()>& show) {
    {
      const LeadHeld held;
      if (number > 0) conversation_.add_frame(meter_.end_frame(), *screen_);
      conversation_.await_step(*screen_);
      show();
      ++number;
      flush_display();
      if (deliver_input(number)) await_rest();
    }
    meter_.begin_frame();
  }

  Screen* screen_;
  Conversation conversation_;
  Meter meter_;
  Time shown_at_{}, idled_at_{}, looked_at_{};
  bool is_idle_ = false;
};

constinit Stepper* stepper = nullptr;
constinit std::mutex stepping;

void step_with(const auto& work) {
  const SystemWork ours;
  const std::scoped_lock lock{stepping};
  is_ending_frame = true;
  work();
  is_ending_frame = false;
}

[[gnu::destructor]] void say_if_ended_early() {
  if (stepper != nullptr && !is_dismissed) stepper->say_farewell();
}

}  // namespace

void end_frame(Screen& screen, const std::function<void()>& show) {
  is_wrapped();
  // One way of showing may be built on another.
  if (!launch().has_driver() || is_dismissed || is_ending_frame) return show();
  step_with([&] {
    if (stepper == nullptr) stepper = new Stepper{screen};
    is_dismissed ? show() : stepper->end_shown_frame(screen, show);
  });
}

void note_lead_slept() {
  if (has_shown_frame() && !is_ending_frame) step_with([] { stepper->end_idle_frame_if_due(); });
}

bool has_shown_frame() {
  return number > 0;
}

int frame_number() {
  return number;
}

}  // namespace perfd::wrap
