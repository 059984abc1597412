#pragma once

#include <cstdlib>
#include <string>

namespace perfd {

/// One that is empty counts as unset.
inline std::string environment_variable(const std::string& name, const char* fallback = "") {
  const char* value = std::getenv(name.c_str());
  return value != nullptr && *value != '\0' ? value : fallback;
}

}  // namespace perfd
