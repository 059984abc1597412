// A profile as a flame graph, in one HTML file that loads nothing else. web/src/flame draws it.
#pragma once

#include <string>

#include "perfd/formats/json.hpp"

namespace perfd {

/// `profile` is a `Profile` of schemas/openapi.json.
std::string flame_page(const Json& profile);

}  // namespace perfd
