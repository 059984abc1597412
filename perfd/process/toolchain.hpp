#pragma once

#include <string>

namespace perfd {

/// Text that changes when the same sources might build differently here: with the command, a
/// program that it names, a usual compiler, linker or build tool, or a variable that steers one.
std::string describe_toolchain(const std::string& build_command);

}  // namespace perfd
