#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "perfd/support/escape_filter.hpp"

namespace perfd {

/// The end of a log, in bounded memory, and without a terminal's escape sequences.
struct LogTail {
  std::size_t skipped_bytes = 0;
  std::string text;
  /// The lines around the first error, once that is among the skipped bytes.
  std::string skipped_error;
  EscapeFilter escapes;

  void append(std::string_view bytes);
  /// The line that reports its first error. Empty if none does.
  std::string error() const;
  /// To end the first line of an error message, which is all that a list shows: that error, or else
  /// the last line. Empty if the log is.
  std::string reason() const;
  /// The lines around that error, and the last ones, indented under a heading, to follow an error
  /// message. Empty if the log is.
  std::string excerpt() const;
};

}  // namespace perfd
