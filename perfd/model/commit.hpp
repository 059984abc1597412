#pragma once

#include <compare>
#include <cstdint>
#include <string>

namespace perfd {

struct Commit {
  std::string hash;
  std::string author;
  /// Seconds since 1970.
  std::int64_t committed_at = 0;
  std::string subject;
};

/// A commit's place along a branch's first parents. Higher is newer.
using Position = std::int64_t;

/// The commits after `base`, up to and including `head`.
struct Span {
  std::string base, head;

  auto operator<=>(const Span&) const = default;
};

}  // namespace perfd
