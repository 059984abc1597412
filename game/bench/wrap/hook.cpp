#include "game/bench/wrap/hook.hpp"

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include <dlfcn.h>
#include <link.h>

#include "game/bench/wrap/caller.hpp"
#include "game/bench/wrap/variables.hpp"

namespace perfd::wrap {
namespace {

void* real_dlsym(void* library, const char* name) {
  static constinit std::atomic<void*> known = nullptr;
  if (known == nullptr) known = dlvsym(RTLD_NEXT, "dlsym", "GLIBC_2.34");
  return reinterpret_cast<decltype(&dlsym)>(known.load())(library, name);
}

/// Leaves no error behind for the game's next dlerror.
void* try_symbol(void* library, const char* name) {
  void* const found = real_dlsym(library, name);
  if (found == nullptr) dlerror();
  return found;
}

/// A game may have a pointer that is named like the function that it holds.
bool is_variable(void* address) {
  Dl_info info{};
  void* symbol = nullptr;
  return dladdr1(address, &info, &symbol, RTLD_DL_SYMENT) != 0 && symbol != nullptr &&
         ELF64_ST_TYPE(static_cast<const ElfW(Sym)*>(symbol)->st_info) == STT_OBJECT;
}

/// A library that was opened with RTLD_LOCAL, or for one that was, is in no search order.
void* find_in_any_library(const char* name) {
  std::vector<std::string> paths;
  dl_iterate_phdr(
      [](dl_phdr_info* library, std::size_t, void* list) {
        static_cast<decltype(&paths)>(list)->emplace_back(library->dlpi_name);
        return 0;
      },
      &paths);
  for (const std::string& path : paths) {
    void* const library = path.empty() ? nullptr : dlopen(path.c_str(), RTLD_LAZY | RTLD_NOLOAD);
    if (library == nullptr) continue;
    void* const found = try_symbol(library, name);
    if (found != nullptr && !is_wrapper_code(found) && !is_variable(found)) return found;
    dlclose(library);
  }
  return nullptr;
}

/// We keep the address, and toolkits unload a library only to load it again elsewhere.
void* pinned(void* function) {
  if (const char* path = library_at(function); path != nullptr && *path != '\0')
    dlopen(path, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
  return function;
}

void* find_own(const char* name) {
  static void* const wrapper =
      dlopen(library_at(reinterpret_cast<void*>(&find_own)), RTLD_LAZY | RTLD_NOLOAD);
  void* const found = try_symbol(wrapper, name);
  return is_wrapper_code(found) ? found : nullptr;
}

[[gnu::noinline]] void* look_up_hooked(void* library, const char* name, const void* caller) {
  give_back_variables();
  void* const found = real_dlsym(library, name);
  // A game that asks whether it has some library must not be told so on our account.
  if (is_wrapper_code(found))
    return find_real(name) != nullptr ? found : real_dlsym(RTLD_NEXT, name);
  if (found == nullptr) return nullptr;
  // A plug-in may have a `time` of its own.
  const bool is_the_same = is_of_graphics(name) || found == find_real(name);
  return is_the_same ? substitute(name, found, caller) : found;
}

}  // namespace

bool is_of_graphics(std::string_view name) {
  constexpr std::array prefixes{"gl", "egl", "vk", "X", "xcb_"};
  return std::ranges::any_of(prefixes, [&](const char* one) { return name.starts_with(one); });
}

void* find_real(const char* name) {
  // This much allocates nothing, and so can find malloc.
  void* found = try_symbol(RTLD_NEXT, name);
  if (found != nullptr && !is_of_graphics(name)) return found;
  if (found == nullptr || is_variable(found)) found = find_in_any_library(name);
  const std::string_view text = name;
  if (found != nullptr || !text.starts_with("gl") || text.starts_with("glXGetProcAddress"))
    return pinned(found);
  // No library need export OpenGL itself, or an extension.
  for (const char* getter : {"glXGetProcAddressARB", "eglGetProcAddress"}) {
    if (void* const get = find_real(getter))
      return reinterpret_cast<void* (*)(const char*)>(get)(name);
  }
  return nullptr;
}

void* substitute(const char* name, void* found, const void* caller) {
  // A loader that looks up its driver's functions would get its own back.
  if (is_system_code(caller)) return found;
  void* const own = find_own(name);
  if (own == nullptr) return found;
  give_back_variables();
  return found != nullptr ? own : nullptr;
}

HOOK(void*, dlsym, void* library, const char* name) {
  // What the real one finds depends on who calls it, so that has to stay our caller: these are
  // jumps.
  const bool needs_no_help =
      library == RTLD_NEXT || (library == RTLD_DEFAULT && !is_of_graphics(name));
  if (needs_no_help || find_own(name) == nullptr) return real_dlsym(library, name);
  return look_up_hooked(library, name, CALLER);
}

}  // namespace perfd::wrap
