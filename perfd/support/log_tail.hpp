#pragma once

#include <string>
#include <string_view>

namespace perfd {

/// The end of a log, in bounded memory.
class LogTail {
 public:
  void append(std::string_view bytes);
  /// Its last lines, indented under a heading, to follow an error message. Empty if it is.
  std::string excerpt() const;

 private:
  std::string text_;
};

}  // namespace perfd
