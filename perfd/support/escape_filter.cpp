#include "perfd/support/escape_filter.hpp"

#include <utility>

namespace perfd {
namespace {

constexpr char escape_byte = '\x1b';

}  // namespace

void EscapeFilter::copy(std::string_view bytes, std::string& text) {
  if (inside_ == Inside::text && bytes.find(escape_byte) == std::string_view::npos) {
    text += bytes;
    return;
  }
  for (const char byte : bytes) {
    if (!swallows(static_cast<unsigned char>(byte))) text += byte;
  }
}

bool EscapeFilter::swallows(unsigned char byte) {
  const Inside before = std::exchange(inside_, Inside::text);
  if (byte == escape_byte) {
    inside_ = Inside::escape;
    return true;
  }
  // A line break ends any, so that one which was cut short cannot take the rest of the log with it.
  if (before == Inside::text || byte == '\n') return false;
  if (before == Inside::command) {
    if (byte != '\a') inside_ = before;
    return true;
  }
  if (byte < ' ' || byte > '~') return false;
  const unsigned char least_final_byte = before == Inside::escape ? '0' : '@';
  if (byte < least_final_byte) inside_ = before;
  if (before == Inside::escape && byte == '[') inside_ = Inside::control_sequence;
  if (before == Inside::escape && byte == ']') inside_ = Inside::command;
  return true;
}

}  // namespace perfd
