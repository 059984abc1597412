#include "game/bench/wrap/caller.hpp"

#include <array>
#include <span>
#include <string_view>

#include <dlfcn.h>
#include <execinfo.h>
#include <link.h>

#include "game/bench/wrap/hook.hpp"

namespace perfd::wrap {
namespace {

constexpr std::array system_libraries{
    "libGL.so",    "libGLX",     "libGLdispatch", "libGLES",    "libEGL",     "libOpenGL",
    "libglapi",    "libgallium", "libLLVM",       "libvulkan",  "libVkLayer", "libnvidia",
    "libcuda",     "amdvlk",     "libdrm",        "libgbm",     "libX11",     "libXext",
    "libXau",      "libxcb",     "libxshmfence",  "libwayland", "libpulse",   "libasound",
    "libpipewire", "libjack",    "libdbus",       "libudev",    "libsystemd", "ld-linux"};
constexpr std::array runtime_libraries{"libc.so", "libstdc++", "libc++", "libgcc"};

/// By page: the page's number, doubled, plus one if it is the system's. Every malloc asks.
constinit std::array<std::atomic<Word>, 1024> known_pages{};

std::string_view library_name_at(const void* address) {
  const char* const path = library_at(address);
  const std::string_view text = path != nullptr ? path : "";
  return text.substr(text.rfind('/') + 1);
}

bool is_among(std::string_view name, std::span<const char* const> prefixes) {
  return std::ranges::any_of(prefixes, [&](const char* one) { return name.starts_with(one); });
}

/// Unlike dladdr, it takes no lock and searches no symbols.
const link_map* object_at(const void* address) {
  dl_find_object found;
  return _dl_find_object(const_cast<void*>(address), &found) == 0 ? found.dlfo_link_map : nullptr;
}

}  // namespace

const char* library_at(const void* address) {
  const link_map* const object = object_at(address);
  return object != nullptr ? object->l_name : nullptr;
}

bool is_wrapper_code(const void* address) {
  return object_at(address) == object_at(&known_pages);
}

bool is_system_code(const void* address) {
  const Word page = reinterpret_cast<Word>(address) >> 12U;
  std::atomic<Word>& slot = known_pages[page % known_pages.size()];
  if (const Word known = slot.load(std::memory_order_relaxed); known / 2 == page) [[likely]]
    return known % 2 == 1;
  const std::string_view name = library_name_at(address);
  const bool is_system =
      is_among(name, system_libraries) || name.ends_with("_dri.so") || is_wrapper_code(address);
  slot.store(2 * page + (is_system ? 1 : 0), std::memory_order_relaxed);
  return is_system;
}

bool is_called_by_system() {
  if (this_thread.system_depth > 0) return true;
  const SystemWork unwinding;
  std::array<void*, 8> callers{};
  const int depth = backtrace(callers.data(), callers.size());
  for (const void* caller : std::span{callers}.first(depth)) {
    if (!is_wrapper_code(caller) && !is_among(library_name_at(caller), runtime_libraries))
      return is_system_code(caller);
  }
  return false;
}

HOOK(int, dlclose, void* library) {
  const int result = real(library);
  // Another library may be loaded in its place.
  for (std::atomic<Word>& slot : known_pages) slot.store(0, std::memory_order_relaxed);
  return result;
}

}  // namespace perfd::wrap
