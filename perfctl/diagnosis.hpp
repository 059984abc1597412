#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "perfd/formats/protocol.hpp"

namespace perfd::cli {

enum class Health { ok, warning, problem };
constexpr auto spellings_of(Health) {
  return std::array{"ok", "warning", "problem"};
}

/// What it takes for two plays to part.
enum class Trigger { new_process, real_time, second_setup, chance };
constexpr auto spellings_of(Trigger) {
  return std::array{"new_process", "real_time", "second_setup", "chance"};
}

/// One thing that `perfctl doctor` has found.
struct Diagnosis {
  /// Of two plays that should have been the same.
  struct Evidence {
    Case subject;
    Trigger trigger = Trigger::chance;
    int first_frame = 0;
    /// By either play, the latest first.
    std::vector<protocol::Touch> touched;
    /// The paths of each play's picture and of their difference, or none.
    std::vector<std::string> images;
  };

  std::string check;
  Health health = Health::ok;
  std::string found;
  /// What to do, unless all is well.
  std::string advice;
  std::optional<Evidence> evidence;
};

}  // namespace perfd::cli
