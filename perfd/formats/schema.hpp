#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "perfd/formats/json.hpp"

namespace perfd {

/// The innermost place where a document breaks its schema.
struct Violation {
  /// Keys and array indexes, from the root.
  std::vector<std::string> path;
  /// Such as `suites.default.frames is 0; expected a whole number from 1 to 100000`.
  std::string message;
};

/// A JSON schema of draft 7, whose descriptions say what is expected. Safe to share among threads.
class Schema {
 public:
  /// The whole of `text`, or one of its `definitions`.
  explicit Schema(std::string_view text, const std::string& definition = {});
  ~Schema();

  std::optional<Violation> check(const Json& document) const;
  /// Throws the violation's message.
  void require(const Json& document) const;

 private:
  class Rule;
  std::unique_ptr<const Json> whole_;
  std::unique_ptr<const Rule> root_;
};

}  // namespace perfd
