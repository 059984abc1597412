// How code that cannot throw, such as C or a worker, fails the driver's request.
#pragma once

#include <string_view>

namespace perfd::bench::detail {

/// For any thread. The first message is kept, until it has been thrown.
void fail(std::string_view message) noexcept;
void throw_if_failed();

}  // namespace perfd::bench::detail
