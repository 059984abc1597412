#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "perfd/model/commit.hpp"

namespace perfd {

/// Whether it could be the start of a commit's hash: four or more hex digits, in lower case.
bool is_hash_prefix(std::string_view text);

/// Words that must all be found, in upper or lower case. With none, anything matches.
class Search {
 public:
  explicit Search(std::string_view text);

  /// With A to Z in lower case.
  const std::vector<std::string>& words() const { return words_; }
  bool matches(const std::string& text) const;
  /// Each word starts its hash, or is in its subject, its author or one of its tags.
  bool matches(const Commit& commit, std::span<const std::string> tags) const;

 private:
  std::vector<std::string> words_;
};

}  // namespace perfd
