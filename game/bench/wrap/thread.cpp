#include "game/bench/wrap/thread.hpp"

#include <memory>

#include <fmt/core.h>
#include <pthread.h>
#include <unistd.h>

#include "game/bench/wrap/caller.hpp"
#include "game/bench/wrap/frames.hpp"
#include "game/bench/wrap/hook.hpp"
#include "game/bench/wrap/proc.hpp"
#include "game/bench/wrap/time/rest.hpp"
#include "game/bench/wrap/time/virtual_clock.hpp"

namespace perfd::wrap {
namespace {

constinit pthread_key_t at_thread_end{};

struct Start {
  void* (*routine)(void*);
  void* argument;
  bool is_of_system;
  std::uint64_t lineage;
};

void* run_thread(void* box) {
  const Start start = *std::unique_ptr<Start>{static_cast<Start*>(box)};
  if (start.is_of_system) {
    this_thread.system_depth = 1;
  } else {
    this_thread.lineage = start.lineage;
    enlist_this_thread();
    --threads().starting;
  }
  return start.routine(start.argument);
}

void retire(void*) {
  Threads& known = threads();
  {
    const std::scoped_lock lock{known.mutex};
    std::erase(known.all, &this_thread);
    for (const auto tally : {&Thread::allocations, &Thread::allocated_bytes, &Thread::draw_calls})
      (known.ended.*tally).add((this_thread.*tally).total());
    known.ended_at = std::max(known.ended_at.load(), virtual_now());
    if (is_lead()) known.lead = known.all.empty() ? nullptr : known.all.front();
    if (this_thread.stat_file >= 0) close(this_thread.stat_file);
    // Other destructors may run yet.
    this_thread.system_depth = 1;
  }
  announce_rest();
}

void start_over_in_child() {
  // Another thread may have held the mutex.
  std::construct_at(&threads());
  this_thread.id = 0;
  this_thread.stat_file = -1;
  enlist_this_thread();
  threads().lead = &this_thread;
}

}  // namespace

Threads& threads() {
  // Never destroyed, like all our state: a game's threads run on while it exits.
  static auto& known = *new Threads;
  return known;
}

void enlist_first_thread() {
  pthread_key_create(&at_thread_end, retire);
  pthread_atfork(nullptr, nullptr, start_over_in_child);
  enlist_this_thread();
  threads().lead = &this_thread;
}

void enlist_this_thread() {
  if (this_thread.id != 0) return;
  this_thread.id = gettid();
  pthread_getcpuclockid(pthread_self(), &this_thread.cpu_clock);
  sem_init(&this_thread.alarm, 0, 0);
  pthread_setspecific(at_thread_end, &this_thread);
  const std::scoped_lock lock{threads().mutex};
  threads().all.push_back(&this_thread);
}

std::uint64_t total_of(Tally Thread::* tally) {
  const std::scoped_lock lock{threads().mutex};
  std::uint64_t total = (threads().ended.*tally).total();
  for (const Thread* thread : threads().all) total += (thread->*tally).total();
  return total;
}

std::string name_of(const Thread& thread) {
  const std::string name = read_task_file(thread.id, "comm");
  return fmt::format("the thread \"{}\"", name.substr(0, name.find('\n')));
}

HOOK(int, pthread_create, pthread_t* thread, const pthread_attr_t* attributes,
     void* (*routine)(void*), void* argument) {
  if (!is_wrapped()) return real(thread, attributes, routine, argument);
  const bool is_of_system = is_called_by_system();
  auto start = std::make_unique<Start>(Start{routine, argument, is_of_system, 0});
  if (!is_of_system) {
    start->lineage = 1'000'003 * this_thread.lineage + ++this_thread.children;
    ++threads().starting;
  }
  const int error = real(thread, attributes, run_thread, start.get());
  if (error == 0) std::ignore = start.release();
  if (error != 0 && !is_of_system) --threads().starting;
  // A mixer or a timer that starts with the game gets to its first sleep before the game goes on.
  if (!is_of_system && is_lead() && !has_shown_frame()) await_rest(std::chrono::milliseconds{2});
  return error;
}

}  // namespace perfd::wrap
