#include "failure.hpp"

#include <array>
#include <mutex>
#include <stdexcept>
#include <string>
#include <utility>

#include "spin_lock.hpp"

namespace perfd::bench::detail {
namespace {

struct {
  SpinLock lock;
  bool is_pending = false;
  std::size_t length = 0;
  /// As much as the driver shows.
  std::array<char, 2000> text{};
} failure;

}  // namespace

void fail(std::string_view message) noexcept {
  const std::lock_guard guard{failure.lock};
  if (std::exchange(failure.is_pending, true)) return;
  failure.length = message.copy(failure.text.data(), failure.text.size());
}

void throw_if_failed() {
  const std::lock_guard guard{failure.lock};
  if (std::exchange(failure.is_pending, false))
    throw std::runtime_error{std::string{failure.text.data(), failure.length}};
}

}  // namespace perfd::bench::detail
