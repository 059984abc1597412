#pragma once

#include <iosfwd>
#include <string>
#include <string_view>

#include "perfd/formats/json.hpp"

namespace perfd::importers {

/// A path names keys alone, so `/Runs/Info` is that of any element of `Runs`.
class JsonVisitor {
 public:
  virtual ~JsonVisitor() = default;

  virtual void on_value(const std::string& path, const Json& scalar) = 0;
  virtual void on_object_end(const std::string& path) = 0;
};

/// Reads `head` and then `rest`, keeping none of it. A bare `NaN` or `Infinity`, as Google
/// Benchmark writes them, is null.
void walk_json(std::string_view head, std::istream& rest, JsonVisitor& visitor);

}  // namespace perfd::importers
