#include "perfd/driver/source_finder.hpp"

#include <algorithm>
#include <array>

namespace perfd {

SourceFinder::SourceFinder(const std::filesystem::path& root) : root_{weakly_canonical(root)} {}

bool SourceFinder::is_in_root(const std::filesystem::path& file) const {
  return file.string().starts_with(root_.string() + '/');
}

bool SourceFinder::is_of_system(const std::filesystem::path& file) const {
  const std::string path = file.lexically_normal();
  // A container's checkout is often under /usr/src.
  if (is_in_root(path)) return false;
  constexpr std::array folders{"/usr/", "/lib/", "/lib64/", "/bin/", "/nix/", "/snap/", "/rustc/"};
  return std::ranges::any_of(folders, [&](const char* one) { return path.starts_with(one); });
}

const std::string& SourceFinder::find(const std::string& path) {
  const auto [entry, is_new] = found_.try_emplace(path);
  if (!is_new) return entry->second;
  const std::filesystem::path whole = (root_ / path).lexically_normal();
  if (is_of_system(whole)) return entry->second = whole;
  // It may have been compiled in another folder, or on another machine: try each end of its path.
  std::error_code unreadable;
  const std::string text = whole;
  const std::size_t start = is_in_root(whole) ? root_.string().size() : 0;
  for (std::size_t slash = start; slash != std::string::npos; slash = text.find('/', slash + 1)) {
    if (is_regular_file(root_ / text.substr(slash + 1), unreadable))
      return entry->second = text.substr(slash + 1);
  }
  // A relative path was made so on purpose, and is the same in every checkout.
  return entry->second = start > 0 ? text.substr(start + 1) : text;
}

}  // namespace perfd
