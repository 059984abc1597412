#pragma once

#include <vector>

#include "perfd/process/sampling/address_space.hpp"

namespace perfd::sampling {

/// Innermost first. A caller's address lies in its call instruction.
using Backtrace = std::vector<CodePlace>;

/// Walks a stopped thread's stack by its modules' unwind tables, so it needs no frame pointers.
/// libdw's own walk reads the tables anew each time, and stops at generated code.
Backtrace unwind(const Registers& registers, AddressSpace& space);

}  // namespace perfd::sampling
