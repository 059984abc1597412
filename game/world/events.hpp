#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include <glm/vec2.hpp>

namespace world {

/// Something that happened, for the screen to show. The rules never read one back.
struct Event {
  enum class Kind { pulse, flare, burn, slam, level_up, shot, blast, cleave, mend, bite };

  Kind kind;
  glm::vec2 center;
  float reach = 0;
  /// Who caused it, if they stood elsewhere.
  glm::vec2 origin = center;
  std::int32_t at = 0;
};

/// The latest events. Particles are a function of an event and its age, so they keep no state.
class Events {
 public:
  void add(Event event, std::int32_t now) {
    event.at = now;
    ring_[count_++ % ring_.size()] = event;
  }
  void clear() { count_ = 0; }

  /// Newest first, each with a number that no other has.
  template <typename Visit>
  void for_each_since(std::int32_t tick, Visit visit) const {
    for (std::uint32_t age = 0; age < count_ && age < ring_.size(); ++age) {
      const std::uint32_t number = count_ - 1 - age;
      const Event& event = ring_[number % ring_.size()];
      if (event.at < tick) break;
      visit(event, number);
    }
  }

 private:
  std::array<Event, 512> ring_{};
  std::uint32_t count_ = 0;
};

}  // namespace world
