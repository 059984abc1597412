#include "perfd/formats/repository_path.hpp"

#include <algorithm>
#include <filesystem>

#include <strings.h>

#include "perfd/support/error.hpp"
#include "perfd/support/text.hpp"

namespace perfd {

std::string repository_path(std::string_view text) {
  const auto refusal = [&](const char* why) { return Error{"\"{}\" {}", printable(text), why}; };
  if (text.find('\0') != std::string_view::npos) throw refusal("is not a path");
  std::filesystem::path path = std::filesystem::path{text}.lexically_normal();
  if (path.is_absolute()) throw refusal("is absolute; give it from the root of the repository");
  if (!path.has_filename()) path = path.parent_path();
  if (path.empty() || path == ".") throw refusal("is the whole repository; name a part of it");
  if (*path.begin() == "..") throw refusal("leaves the repository");
  if (std::ranges::any_of(path, [](auto& name) { return strcasecmp(name.c_str(), ".git") == 0; }))
    throw refusal("is git's own");
  return path;
}

bool paths_overlap(std::string_view one, std::string_view other) {
  if (one.size() < other.size()) std::swap(one, other);
  return one.starts_with(other) && (one.size() == other.size() || one[other.size()] == '/');
}

}  // namespace perfd
