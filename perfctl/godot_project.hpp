// What `perfctl init` knows of Godot.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "perfd/model/config.hpp"

namespace perfd::cli {

/// The command's program, if that is Godot itself and not an exported game. Otherwise empty.
std::string godot_in(const std::string& command);

class GodotProject {
 public:
  /// The one in the current folder, or else the only one in or near `root`, where perf.toml goes.
  /// `engine` is the command that starts Godot.
  static std::optional<GodotProject> find(const std::filesystem::path& root,
                                          const std::string& engine);

  /// From the root.
  std::filesystem::path addon_folder() const { return folder_ / "addons/perfd"; }
  bool has_addon() const;
  /// Replaces the files of any older version.
  void install_addon() const;

  /// Keeps what Godot imports out of git, and so lets perfd's checkouts keep it.
  void ignore_imports() const;
  /// Whether the project needs a Godot that has --import. An older one would play the game instead.
  bool can_import() const;
  std::string import_command() const;
  /// As a player would start it.
  std::string command() const;
  /// Has the config play it through the add-on.
  void configure_addon(Config& config) const;

 private:
  GodotProject(std::filesystem::path root, const std::filesystem::path& folder, std::string engine);

  std::filesystem::path root_;
  /// From the root. Empty if it is the root.
  std::filesystem::path folder_;
  std::string engine_;
};

}  // namespace perfd::cli
