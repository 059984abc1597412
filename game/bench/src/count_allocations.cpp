// Adds the `allocations` and `allocated_kb` channels by replacing the global operator new.
// Every form is here, because a sanitizer's own would not pass through the plain ones.
#include <cstdlib>
#include <new>

#ifdef _WIN32
#include <malloc.h>
#endif

#include "allocations.hpp"

namespace {

using perfd::bench::detail::allocation_totals;

[[maybe_unused]] const bool announced = allocation_totals.counting = true;

// Windows has no aligned_alloc, and what it has instead must not be given to free.
#ifdef _WIN32
void* allocate_aligned(std::size_t bytes, std::size_t unit) {
  return _aligned_malloc(bytes, unit);
}
void free_aligned(void* memory) {
  _aligned_free(memory);
}
#else
void* allocate_aligned(std::size_t bytes, std::size_t unit) {
  return std::aligned_alloc(unit, (bytes + unit - 1) / unit * unit);
}
void free_aligned(void* memory) {
  std::free(memory);
}
#endif

template <typename Allocate>
void* counted(std::size_t size, Allocate allocate) {
  allocation_totals.calls.fetch_add(1, std::memory_order_relaxed);
  allocation_totals.bytes.fetch_add(size, std::memory_order_relaxed);
  for (;;) {
    if (void* memory = allocate(size == 0 ? 1 : size)) return memory;
    const std::new_handler free_some_memory = std::get_new_handler();
    if (free_some_memory == nullptr) throw std::bad_alloc{};
    free_some_memory();
  }
}

template <typename... Alignment>
void* or_null(std::size_t size, Alignment... alignment) noexcept {
  try {
    return operator new(size, alignment...);
  } catch (const std::bad_alloc&) {
    return nullptr;
  }
}

}  // namespace

void* operator new(std::size_t size) {
  return counted(size, [](std::size_t bytes) { return std::malloc(bytes); });
}

void* operator new(std::size_t size, std::align_val_t alignment) {
  const auto unit = static_cast<std::size_t>(alignment);
  return counted(size, [unit](std::size_t bytes) { return allocate_aligned(bytes, unit); });
}

void* operator new[](std::size_t size) {
  return operator new(size);
}
void* operator new[](std::size_t size, std::align_val_t alignment) {
  return operator new(size, alignment);
}
void* operator new(std::size_t size, const std::nothrow_t&) noexcept {
  return or_null(size);
}
void* operator new(std::size_t size, std::align_val_t alignment, const std::nothrow_t&) noexcept {
  return or_null(size, alignment);
}
void* operator new[](std::size_t size, const std::nothrow_t&) noexcept {
  return or_null(size);
}
void* operator new[](std::size_t size, std::align_val_t alignment, const std::nothrow_t&) noexcept {
  return or_null(size, alignment);
}

void operator delete(void* memory) noexcept {
  std::free(memory);
}
void operator delete(void* memory, std::size_t) noexcept {
  std::free(memory);
}
void operator delete(void* memory, std::align_val_t) noexcept {
  free_aligned(memory);
}
void operator delete(void* memory, std::size_t, std::align_val_t) noexcept {
  free_aligned(memory);
}
void operator delete[](void* memory) noexcept {
  std::free(memory);
}
void operator delete[](void* memory, std::size_t) noexcept {
  std::free(memory);
}
void operator delete[](void* memory, std::align_val_t) noexcept {
  free_aligned(memory);
}
void operator delete[](void* memory, std::size_t, std::align_val_t) noexcept {
  free_aligned(memory);
}
void operator delete(void* memory, const std::nothrow_t&) noexcept {
  std::free(memory);
}
void operator delete(void* memory, std::align_val_t, const std::nothrow_t&) noexcept {
  free_aligned(memory);
}
void operator delete[](void* memory, const std::nothrow_t&) noexcept {
  std::free(memory);
}
void operator delete[](void* memory, std::align_val_t, const std::nothrow_t&) noexcept {
  free_aligned(memory);
}
