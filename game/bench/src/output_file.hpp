#pragma once

#include <filesystem>
#include <fstream>
#include <initializer_list>
#include <stdexcept>
#include <string>
#include <string_view>

namespace perfd::bench::detail {

/// `path` is UTF-8, which Windows would not assume of a plain string.
inline void write_file(const std::string& path, std::initializer_list<std::string_view> parts) {
  std::ofstream file{std::filesystem::u8path(path), std::ios::binary};
  for (const std::string_view part : parts) file << part;
  if (!file.flush()) throw std::runtime_error{"cannot write " + path};
}

}  // namespace perfd::bench::detail
