#pragma once

#include <string>
#include <string_view>

namespace perfd {

/// Takes a terminal's escape sequences, such as colours and links, out of text that comes in
/// pieces.
class EscapeFilter {
 public:
  /// Adds to `text` whatever is not part of one.
  void copy(std::string_view bytes, std::string& text);

 private:
  /// Of ECMA-48: a control sequence is `ESC [`, and an operating system command `ESC ]`.
  enum class Inside { text, escape, control_sequence, command };

  bool swallows(unsigned char byte);

  Inside inside_ = Inside::text;
};

}  // namespace perfd
