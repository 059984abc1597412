#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "perfd/formats/toml_document.hpp"
#include "perfd/model/config.hpp"

namespace perfd {

constexpr const char* config_file_name = "perf.toml";
constexpr std::size_t max_scene_name_bytes = 200;

/// Errors begin with `origin` and the line: `perf.toml:7: unknown key "frmaes"; try "frames"`.
Config parse_config(std::string_view text, const std::string& origin = config_file_name);

/// Reads the perf.toml in `folder`.
Config load_config(const std::filesystem::path& folder);

}  // namespace perfd
