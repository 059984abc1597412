// The text of this folder's files, compiled in.
#pragma once

#include <string_view>

namespace perfd::schemas {

extern const std::string_view config;
extern const std::string_view protocol;
extern const std::string_view run;
extern const std::string_view server;
extern const std::string_view openapi;

}  // namespace perfd::schemas
