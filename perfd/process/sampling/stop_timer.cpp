#include "perfd/process/sampling/stop_timer.hpp"

#include <cmath>
#include <csignal>
#include <cstring>

#include <sys/syscall.h>

#include "perfd/support/error.hpp"

namespace perfd::sampling {

double start_stop_timer(TracedThread& thread, double period_ms) {
  struct Arguments {
    sigevent event;
    itimerspec times;
    int timer;
  } arguments{};
  arguments.event.sigev_notify = SIGEV_SIGNAL;
  arguments.event.sigev_signo = SIGSTOP;

  AddressSpace& space = *thread.space;
  const std::optional<Registers> registers = read_registers(thread.id);
  const std::optional<Address> instruction = space.find_in_vdso(system_call_instruction);
  // On its stack, below whatever its function may be using.
  const Address place = ((registers ? registers->sp() : 0) - 1024) / 16 * 16;
  const auto write_arguments = [&] {
    if (!instruction || !space.write(place, std::as_bytes(std::span{&arguments, 1})))
      throw Error{"this system does not let the profiler reach the game's memory"};
  };
  const auto call = [&](long number, std::array<Address, 4> values) {
    if (const long result = call_system(thread.id, *instruction, number, values, thread.signal);
        result < 0)
      throw Error{"the game cannot be given a timer: {}", std::strerror(static_cast<int>(-result))};
  };
  write_arguments();
  call(SYS_timer_create, {CLOCK_MONOTONIC, place, place + offsetof(Arguments, timer)});
  const Address timer = space.read_word(place + offsetof(Arguments, timer)).value_or(0);

  constexpr double longest_period_ms = 2;
  double stop_ms = longest_period_ms / 3;
  for (int tries = 0; tries < 8; ++tries) {
    const Clock::time_point started = Clock::now();
    call(SYS_getpid, {});
    stop_ms = std::min(stop_ms, milliseconds(Clock::now() - started));
  }
  period_ms = std::min(std::max(period_ms, 3 * stop_ms), longest_period_ms);
  arguments.times.it_value.tv_nsec = std::lround(1e6 * period_ms);
  arguments.times.it_interval = arguments.times.it_value;
  write_arguments();
  call(SYS_timer_settime, {timer, 0, place + offsetof(Arguments, times), 0});
  return period_ms;
}

}  // namespace perfd::sampling
