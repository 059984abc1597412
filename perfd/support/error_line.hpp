// Which line of a log says what went wrong. The last one is seldom it: that is the build tool's.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>

namespace perfd {

/// The first in which a compiler, a linker or the like reports an error.
std::optional<std::size_t> find_error_line(std::span<const std::string> lines);
/// The first in which make or Ninja says that one of its steps has failed.
std::optional<std::size_t> find_failed_step(std::span<const std::string> lines);

}  // namespace perfd
