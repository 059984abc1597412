#include "perfd/frame_profile.hpp"

#include <algorithm>

#include "profiler.hpp"

namespace perfd::bench {

FrameProfile::FrameProfile() : profiler_{std::make_unique<detail::Profiler>()} {
  slowest_first_.reserve(detail::ScopeTree::capacity);
  scopes_.reserve(detail::ScopeTree::capacity);
  profiler_->turn_on();
}

FrameProfile::~FrameProfile() {
  if (detail::active_profiler == profiler_.get()) detail::active_profiler = nullptr;
}

void FrameProfile::begin_frame() {
  profiler_->begin_frame();
  detail::active_profiler = profiler_.get();
}

void FrameProfile::end_frame() {
  detail::active_profiler = nullptr;
  profiler_->end_frame();
  slowest_first_.clear();
  for (std::size_t scope = 1; scope <= profiler_->tree().size(); ++scope) {
    if (profiler_->calls(scope) > 0) slowest_first_.push_back(scope);
  }
  std::sort(slowest_first_.begin(), slowest_first_.end(), [&](std::size_t one, std::size_t other) {
    return profiler_->elapsed_ms(one) > profiler_->elapsed_ms(other);
  });
  scopes_.clear();
  list_children(0, 0);
}

void FrameProfile::list_children(std::size_t parent, int depth) {
  for (const std::size_t scope : slowest_first_) {
    if (profiler_->tree().parent(scope) != parent) continue;
    scopes_.push_back({profiler_->tree().name(scope), depth, profiler_->calls(scope),
                       profiler_->elapsed_ms(scope)});
    list_children(scope, depth + 1);
  }
}

}  // namespace perfd::bench
