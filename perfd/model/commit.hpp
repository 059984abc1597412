#pragma once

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

}  // namespace perfd
