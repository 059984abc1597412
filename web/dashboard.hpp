// The dashboard's files, compiled in.
#pragma once

#include <string_view>

namespace perfd::web {

extern const std::string_view page;
extern const std::string_view icon;
extern const std::string_view script;
extern const std::string_view style;

/// The flame graph alone, for a page that needs no server.
extern const std::string_view flame_script;
extern const std::string_view flame_style;

}  // namespace perfd::web
