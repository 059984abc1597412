#include "perfd/formats/scene_entry.hpp"

#include <algorithm>
#include <filesystem>

#include <nlohmann/json.hpp>

#include "perfd/formats/config_file.hpp"
#include "perfd/formats/toml_editor.hpp"

namespace perfd {
namespace {

bool suite_lacks_scene(const Config& config, const SceneEntry& entry) {
  const std::vector<std::string>& listed = config.suite(entry.suite).scenes;
  return !listed.empty() && std::ranges::count(listed, entry.scene) == 0;
}

bool is_named_by_suite_or_budget(const Config& config, const std::string& scene) {
  const auto lists_it = [&](const auto& suite) {
    return std::ranges::count(suite.second.scenes, scene) > 0;
  };
  return std::ranges::any_of(config.suites, lists_it) ||
         std::ranges::any_of(config.budgets, [&](const Budget& one) { return one.scene == scene; });
}

}  // namespace

std::string input_path_for(const Config& config, const std::string& scene) {
  const auto own = config.scenes.find(scene);
  if (own != config.scenes.end() && !own->second.input.empty()) return own->second.input;

  std::string stem = scene;
  const auto is_awkward = [](unsigned char byte) {
    return byte < 0x80 && std::isalnum(byte) == 0 && byte != '-';
  };
  std::ranges::replace_if(stem, is_awkward, '_');
  for (int copy = 1;; ++copy) {
    std::string path =
        fmt::format("perf/{}{}.input", stem, copy > 1 ? fmt::format("-{}", copy) : "");
    const auto has_it = [&](const auto& other) {
      return std::filesystem::path{other.second.input}.lexically_normal() == path;
    };
    if (std::ranges::none_of(config.scenes, has_it)) return path;
  }
}

bool sets_key(const Config& config, const std::string& scene, const std::string& key) {
  return TomlEditor{config.text}.has({"scenes", scene, key});
}

Config with_scene(const Config& config, const SceneEntry& entry) {
  TomlEditor editor{config.text};
  // The first table puts an end to the scene that needed none.
  if (config.scenes.contains(only_scene) && is_named_by_suite_or_budget(config, only_scene))
    editor.add_table({"scenes", only_scene});

  const TomlEditor::Path table{"scenes", entry.scene};
  const auto found = config.scenes.find(entry.scene);
  const WrappedScene before = found == config.scenes.end() ? WrappedScene{} : found->second;
  if (before.input != entry.input) editor.set(table, "input", entry.input);
  if (before.skip_frames != entry.skip_frames) editor.set(table, "skip_frames", entry.skip_frames);
  if (suite_lacks_scene(config, entry))
    editor.add_to_list({"suites", entry.suite, "scenes"}, entry.scene);
  return parse_config(editor.text(), config.origin);
}

std::string describe_scene_entry(const Config& config, const SceneEntry& entry) {
  std::string text =
      fmt::format("[{}]\ninput = {}\nskip_frames = {}\n", toml_key({"scenes", entry.scene}),
                  toml_string(entry.input), entry.skip_frames);
  if (suite_lacks_scene(config, entry)) {
    text += fmt::format("# Also add {} to {}.\n", toml_string(entry.scene),
                        toml_key({"suites", entry.suite, "scenes"}));
  }
  return text;
}

}  // namespace perfd
