#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "perfd/formats/schema.hpp"

namespace perfd {

constexpr std::size_t max_config_bytes = std::size_t{256} << 10U;

/// A TOML file's values as JSON, which a schema can check, and their lines, which errors name.
class TomlDocument {
 public:
  /// Keys and array indexes, from the root.
  using Path = std::vector<std::string>;

  /// Throws unless `text` is TOML that meets `schema`. `origin` names the file.
  TomlDocument(std::string_view text, std::string origin, const Schema& schema);
  ~TomlDocument();

  const Json& json() const;
  /// `perf.toml:14`.
  std::string origin_of(const Path& path) const;
  [[noreturn]] void reject(const Path& path, std::string_view why) const;

 private:
  struct Contents;
  std::string origin_;
  std::unique_ptr<Contents> contents_;
};

}  // namespace perfd
