#include "perfctl/godot_project.hpp"

#include <cstdlib>
#include <map>
#include <set>

#include <fmt/format.h>

#include "perfctl/shell_word.hpp"
#include "perfd/formats/file.hpp"

namespace perfd::cli {

/// The text of game/bench/godot/addons/perfd, by file, compiled in.
extern const std::map<std::string_view, std::string_view> godot_addon;

namespace {

namespace fs = std::filesystem;

constexpr const char* project_file = "project.godot";

std::set<std::string> projects_below(const fs::path& root) {
  std::set<std::string> found;
  fs::recursive_directory_iterator entry{root, fs::directory_options::skip_permission_denied};
  for (; entry != fs::recursive_directory_iterator{}; ++entry) {
    if (entry.depth() == 2 || entry->path().filename().string().starts_with('.'))
      entry.disable_recursion_pending();
    if (entry->path().filename() == project_file)
      found.insert(entry->path().parent_path().lexically_relative(root));
  }
  return found;
}

}  // namespace

std::string godot_in(const std::string& command) {
  const std::string program = command.substr(0, command.find(' '));
  const std::string name = fs::path{program}.filename();
  return name == "godot" || name == "godot4" || name.starts_with("Godot_v4") ? program : "";
}

GodotProject::GodotProject(fs::path root, const fs::path& folder, std::string engine)
    : root_{std::move(root)}, folder_{folder == "." ? "" : folder}, engine_{std::move(engine)} {}

std::optional<GodotProject> GodotProject::find(const fs::path& root, const std::string& engine) {
  for (const fs::path& folder : {fs::current_path(), root}) {
    if (exists(folder / project_file)) return GodotProject{root, relative(folder, root), engine};
  }
  const std::set<std::string> below = projects_below(root);
  if (below.size() != 1) return std::nullopt;
  return GodotProject{root, *below.begin(), engine};
}

bool GodotProject::has_addon() const {
  return exists(root_ / addon_folder() / "main_loop.gd");
}

void GodotProject::install_addon() const {
  create_directories(root_ / addon_folder());
  for (const auto& [name, text] : godot_addon) write_file(root_ / addon_folder() / name, text);
}

void GodotProject::ignore_imports() const {
  const fs::path imports = root_ / folder_ / ".godot";
  if (exists(imports)) write_file(imports / ".gitignore", "*\n");
}

std::string GodotProject::command() const {
  return folder_.empty() ? engine_
                         : fmt::format("{} --path {}", engine_, for_shell(folder_.string()));
}

bool GodotProject::can_import() const {
  constexpr std::string_view key = "config/features=PackedStringArray(\"4.";
  const std::string text = read_file(root_ / folder_ / project_file, std::size_t{16} << 20U);
  const std::size_t found = text.find(key);
  return found != std::string::npos && std::atoi(&text[found + key.size()]) >= 3;
}

std::string GodotProject::import_command() const {
  const bool is_headless = engine_.find("--headless") != std::string::npos;
  return command() + (is_headless ? " --import" : " --headless --import");
}

void GodotProject::configure_addon(Config& config) const {
  // --debug is for the profiler. It would also stop at each error, and wait for a person.
  config.run = command() +
               " --fixed-fps 60 --audio-driver Dummy --debug --ignore-error-breaks"
               " --script res://addons/perfd/main_loop.gd";
  // Whatever a project has done to its output, this works.
  config.transport = TransportKind::tcp;
  config.harness = {addon_folder()};
}

}  // namespace perfd::cli
