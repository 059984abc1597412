#pragma once

#include <filesystem>
#include <stdexcept>
#include <string>
#include <vector>

#include "game/engine/fields.hpp"
#include "game/engine/image.hpp"

namespace engine {

/// The game's files with the mods laid over them. A file that is missing or broken costs a
/// warning, never the game: what lies beneath it stands in, and failing that a placeholder.
class Assets {
 public:
  /// Each folder in `mods` is laid out like `base`, and so is `mods` itself. Later names win.
  /// Throws if `base` is no folder; `mods` need not exist.
  explicit Assets(const std::filesystem::path& base, const std::filesystem::path& mods = {});

  /// The topmost copy that can be read, with alpha as in the file.
  Image image(const std::string& name);

  /// Reads each copy of a TOML file over `value`, bottom first, so a mod need hold only the keys
  /// that it changes. A copy counts whole or not at all. Returns whether any did.
  template <typename Value, typename Read>
  bool merge(const std::string& name, Value& value, Read read) {
    bool any = false;
    for (const std::filesystem::path& path : copies_of(name)) {
      try {
        Value changed = value;
        Fields::of_file(path, [&](Fields& fields) { read(fields, changed); });
        value = std::move(changed);
        any = true;
      } catch (const std::runtime_error& error) {
        warn(std::string{error.what()} + "; ignoring that file");
      }
    }
    return any;
  }

  /// Prints it too, once.
  void warn(const std::string& warning);
  const std::vector<std::string>& warnings() const { return warnings_; }

 private:
  /// Bottom first. Warns if there is none.
  std::vector<std::filesystem::path> copies_of(const std::string& name);

  std::vector<std::filesystem::path> layers_;
  std::vector<std::string> warnings_;
};

}  // namespace engine
