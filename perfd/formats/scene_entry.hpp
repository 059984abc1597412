// What perf.toml must say for a recording to be a benchmark.
#pragma once

#include <string>

#include "perfd/model/config.hpp"

namespace perfd {

struct SceneEntry {
  std::string scene, suite, input;
  int skip_frames = 0;
};

/// The scene's own `input`, or else a file in perf/ that no other scene has.
std::string input_path_for(const Config& config, const std::string& scene);

/// Whether the table of the scene has that key, and does not leave it to its default.
bool sets_key(const Config& config, const std::string& scene, const std::string& key);

/// The config with the scene added or completed, and its text edited to say so. Throws if that
/// text is laid out in a way that we cannot add to.
Config with_scene(const Config& config, const SceneEntry& entry);

/// The same change, for a person to make.
std::string describe_scene_entry(const Config& config, const SceneEntry& entry);

}  // namespace perfd
