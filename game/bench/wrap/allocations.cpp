// Counts the game's allocations. `operator new` ends in one of these.
#include "game/bench/wrap/caller.hpp"
#include "game/bench/wrap/hook.hpp"

namespace perfd::wrap {
namespace {

void count_allocation(std::size_t bytes, const void* caller) {
  // The loader allocates before there is an environment to decide by.
  if (role.load(std::memory_order_relaxed) != Role::game || !is_game(caller)) return;
  this_thread.allocations.add(1);
  this_thread.allocated_bytes.add(bytes);
}

}  // namespace

HOOK(void*, malloc, std::size_t bytes) {
  count_allocation(bytes, CALLER);
  return real(bytes);
}

HOOK(void*, calloc, std::size_t count, std::size_t bytes) {
  count_allocation(count * bytes, CALLER);
  return real(count, bytes);
}

HOOK(void*, realloc, void* block, std::size_t bytes) {
  if (bytes > 0) count_allocation(bytes, CALLER);
  return real(block, bytes);
}

HOOK(void*, aligned_alloc, std::size_t alignment, std::size_t bytes) {
  count_allocation(bytes, CALLER);
  return real(alignment, bytes);
}

HOOK(void*, memalign, std::size_t alignment, std::size_t bytes) {
  count_allocation(bytes, CALLER);
  return real(alignment, bytes);
}

HOOK(int, posix_memalign, void** block, std::size_t alignment, std::size_t bytes) {
  count_allocation(bytes, CALLER);
  return real(block, alignment, bytes);
}

}  // namespace perfd::wrap
