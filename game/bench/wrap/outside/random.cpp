// The system's sources of randomness, seeded.
#include "game/bench/wrap/outside/random.hpp"

#include <cstring>

#include "game/bench/wrap/caller.hpp"
#include "game/bench/wrap/hook.hpp"
#include "game/bench/wrap/outside/touches.hpp"

namespace perfd::wrap {
namespace {

constinit thread_local std::uint64_t numbers_drawn = 0;
/// The code that last asked for it.
constinit thread_local const void* read_process_id_at = nullptr;

/// SplitMix64's finaliser.
std::uint64_t mixed(std::uint64_t value) {
  value = (value ^ value >> 30U) * 0xbf58'476d'1ce4'e5b9;
  value = (value ^ value >> 27U) * 0x94d0'49bb'1331'11eb;
  return value ^ value >> 31U;
}

std::uint64_t next_random() {
  const std::uint64_t stream = mixed(mixed(launch().seed + 1) + this_thread.lineage);
  return mixed(stream + ++numbers_drawn * 0x9e37'79b9'7f4a'7c15);
}

/// `srand(time(0) ^ getpid())` is an old habit, and the id cannot be faked: files are named by it.
unsigned steady_seed(unsigned seed, const void* caller) {
  constexpr Word one_statement = 128;
  const Word distance = reinterpret_cast<Word>(caller) - reinterpret_cast<Word>(read_process_id_at);
  return distance < one_statement ? next_random() : seed;
}

}  // namespace

void fill_random(void* bytes, std::size_t count) {
  for (std::size_t done = 0; done < count; done += sizeof(std::uint64_t)) {
    const std::uint64_t number = next_random();
    std::memcpy(static_cast<char*>(bytes) + done, &number, std::min(sizeof number, count - done));
  }
}

HOOK(ssize_t, getrandom, void* bytes, std::size_t count, unsigned flags) {
  if (!is_game(CALLER)) return real(bytes, count, flags);
  fill_random(bytes, count);
  return static_cast<ssize_t>(count);
}

HOOK(int, getentropy, void* bytes, std::size_t count) {
  if (!is_game(CALLER)) return real(bytes, count);
  fill_random(bytes, count);
  return 0;
}

HOOK(void, arc4random_buf, void* bytes, std::size_t count) {
  is_game(CALLER) ? fill_random(bytes, count) : real(bytes, count);
}

HOOK(std::uint32_t, arc4random) {
  return is_game(CALLER) ? next_random() : real();
}

HOOK(std::uint32_t, arc4random_uniform, std::uint32_t bound) {
  return is_game(CALLER) && bound > 0 ? next_random() % bound : real(bound);
}

// std::random_device, which would ask the processor.
HOOK(unsigned, _ZNSt13random_device9_M_getvalEv, void* device) {
  return is_game(CALLER) ? next_random() : real(device);
}

HOOK(pid_t, getpid) {
  if (is_game(CALLER)) {
    read_process_id_at = CALLER;
    touch("asked for its process id");
  }
  return real();
}

HOOK(void, srand, unsigned seed) {
  real(steady_seed(seed, CALLER));
}

HOOK(void, srandom, unsigned seed) {
  real(steady_seed(seed, CALLER));
}

HOOK(void, srand48, long seed) {
  real(steady_seed(seed, CALLER));
}

}  // namespace perfd::wrap
