// Stands in for a function of another library, and calls the one that it hides:
//
//   HOOK(int, usleep, useconds_t microseconds) {
//     if (!is_game(CALLER)) return real(microseconds);
//     ...
//   }
//
// REAL(xcb_flush)(connection) calls into a library that the game has loaded. We link none of them.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace perfd::wrap {

/// Whether the name is like those of OpenGL, EGL, Vulkan and X, which games often look up.
bool is_of_graphics(std::string_view name);

/// The function of that name that is not ours, however the game loaded it. Null if there is none.
void* find_real(const char* name);

/// What to give a game that has looked a function up: ours, if we have one of that name.
void* substitute(const char* name, void* found, const void* caller);

template <std::size_t Length>
struct Symbol {
  constexpr Symbol(const char (&literal)[Length]) { std::copy_n(literal, Length, text); }
  char text[Length];
};

template <typename Function, Symbol name>
struct Real {
  static Function* get() {
    // Hooks are called before any constructor has run.
    static constinit std::atomic<void*> known = nullptr;
    void* address = known.load(std::memory_order_relaxed);
    if (address == nullptr) [[unlikely]]
      known.store(address = find_real(name.text), std::memory_order_relaxed);
    return reinterpret_cast<Function*>(address);
  }

  template <typename... Arguments>
  auto operator()(Arguments... arguments) const {
    return get()(arguments...);
  }
};

/// Any integer or pointer, for a hook that only hands its arguments on.
using Word = std::uintptr_t;

}  // namespace perfd::wrap

#define REAL(name) (::perfd::wrap::Real<decltype(::name), #name>::get())
#define CALLER __builtin_return_address(0)

// The label gives it the C name, and spares it from matching that name's declaration to the letter.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define HOOK(Result, name, ...)                                              \
  struct [[gnu::visibility("default")]] name##_hook {                        \
    static Result function(__VA_ARGS__) asm(#name);                          \
    static constexpr ::perfd::wrap::Real<Result(__VA_ARGS__), #name> real{}; \
  };                                                                         \
  Result name##_hook::function(__VA_ARGS__)
// NOLINTEND(bugprone-macro-parentheses)
