// Times a part of a frame:
//
//   void World::tick() {
//     const perfd::bench::Scope scope{"physics"};   // reported as update/physics
//     ...
//   }
//
// Scopes nest, never allocate, and cost one branch unless this thread is measuring a frame.
#pragma once

namespace perfd::bench {

namespace detail {
class Profiler;
inline thread_local Profiler* active_profiler = nullptr;
void enter_scope(Profiler& profiler, const char* name) noexcept;
void leave_scope(Profiler& profiler) noexcept;
}  // namespace detail

class Scope {
 public:
  /// `name` is kept, not copied: pass a string literal.
  explicit Scope(const char* name) noexcept : profiler_{detail::active_profiler} {
    if (profiler_ != nullptr) detail::enter_scope(*profiler_, name);
  }
  ~Scope() {
    if (profiler_ != nullptr) detail::leave_scope(*profiler_);
  }
  Scope(const Scope&) = delete;
  Scope& operator=(const Scope&) = delete;

 private:
  detail::Profiler* profiler_;
};

}  // namespace perfd::bench
