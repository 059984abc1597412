#pragma once

#include <filesystem>
#include <map>
#include <string>

namespace perfd {

/// Turns the paths that a build knows its sources by into paths in its repository.
class SourceFinder {
 public:
  explicit SourceFinder(const std::filesystem::path& root);

  bool is_in_root(const std::filesystem::path& file) const;
  /// Whether it came with the machine, and not with the game.
  bool is_of_system(const std::filesystem::path& file) const;
  /// Relative if the repository has the file, and otherwise absolute.
  const std::string& find(const std::string& path);

 private:
  std::filesystem::path root_;
  std::map<std::string, std::string> found_;
};

}  // namespace perfd
