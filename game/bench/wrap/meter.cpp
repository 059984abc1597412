#include "game/bench/wrap/meter.hpp"

#include "game/bench/wrap/time/virtual_clock.hpp"

namespace perfd::wrap {
namespace {

FrameFigures totals_so_far() {
  return {.slept = total_slept(),
          .draw_calls = total_of(&Thread::draw_calls),
          .allocations = total_of(&Thread::allocations),
          .allocated_bytes = total_of(&Thread::allocated_bytes)};
}

}  // namespace

void Meter::begin_frame() {
  totals_ = totals_so_far();
  first_drew_at = {};
  began_on_ = &this_thread;
  really_began_at_ = real_time();
  began_at_ = really_began_at_ - time_off_clock;
}

Time Meter::elapsed() const {
  return began_on_ == &this_thread ? stopwatch() - began_at_ : real_time() - really_began_at_;
}

FrameFigures Meter::end_frame() {
  const Time whole = elapsed();
  const Time update =
      first_drew_at == Time{} ? drawn_at_ : std::clamp(first_drew_at - began_at_, {}, drawn_at_);
  const FrameFigures now = totals_so_far();
  return {.update = update,
          .draw = drawn_at_ - update,
          .present = whole - drawn_at_,
          .slept = now.slept - totals_.slept,
          .draw_calls = now.draw_calls - totals_.draw_calls,
          .allocations = now.allocations - totals_.allocations,
          .allocated_bytes = now.allocated_bytes - totals_.allocated_bytes,
          .texture_bytes = texture_bytes};
}

}  // namespace perfd::wrap
