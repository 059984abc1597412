#pragma once

#include "perfd/process/sampling/tracer.hpp"

namespace perfd::sampling {

/// Has the kernel send SIGSTOP to a stopped thread's process at this period, for the rest of its
/// life. No thread can block that signal, and the tracer discards it.
///
/// A timer of our own would not do. On a busy machine the scheduler wakes us milliseconds late, and
/// mostly when the game gives way, so the samples would be few and all in the wrong place.
///
/// Returns the period, which it lengthens where stopping is so slow that the game would not get on.
double start_stop_timer(TracedThread& thread, double period_ms);

}  // namespace perfd::sampling
