#pragma once

#include <string>
#include <string_view>

namespace perfd {

/// The end of a log, in bounded memory.
struct LogTail {
  std::size_t skipped_bytes = 0;
  std::string text;

  void append(std::string_view bytes);
  /// Its last lines, indented under a heading, to follow an error message. Empty if it is.
  std::string excerpt() const;
};

}  // namespace perfd
