#pragma once

#include <string>
#include <string_view>

namespace perfd::sampling {

/// What a programmer calls a symbol: `physics::Grid::insert`. Parameters, template arguments and
/// the compiler's suffixes are left out, since they change from build to build. A lambda has the
/// name of the function that it is written in.
std::string function_name(std::string_view symbol);

}  // namespace perfd::sampling
