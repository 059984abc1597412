#pragma once

#include <bit>
#include <cstdint>

#include <glm/vec2.hpp>

namespace world {

/// FNV-1a, a word at a time.
class Hasher {
 public:
  template <typename... Values>
  Hasher& add(Values... values) {
    (mix(values), ...);
    return *this;
  }
  std::uint64_t hash() const { return hash_; }

 private:
  template <typename Word>
  void mix(Word word) {
    hash_ = (hash_ ^ std::bit_cast<std::uint32_t>(word)) * 0x100000001b3;
  }
  void mix(glm::vec2 point) { add(point.x, point.y); }

  std::uint64_t hash_ = 0xcbf29ce484222325;
};

}  // namespace world
