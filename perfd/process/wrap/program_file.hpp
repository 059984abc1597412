#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace perfd {

/// Nothing if the wrapper can be loaded into it, or if it is no program.
std::optional<std::string> why_not_preloadable(const std::filesystem::path& program);

}  // namespace perfd
