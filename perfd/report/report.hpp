#pragma once

#include <map>
#include <string>

#include "perfd/model/comparison.hpp"

namespace perfd {

/// A comparison, with what only the command that made it knows.
struct Report {
  const Run& base;
  const Run& head;
  Comparison comparison;
  /// Why a verdict other than pass is let through.
  std::string accepted;
  /// A command that measures the leading case again.
  std::string reproduce;
  /// A command that would settle an inconclusive verdict.
  std::string settle;
  /// About how long it would take, if that can be told.
  std::optional<Seconds> settle_time;
  /// What to do instead, where playing on would not help.
  std::string advice;
  /// The path of the profile's page.
  std::string flame_graph;
  /// For each case that diverged, the path that `image_suffixes` complete.
  std::map<Case, std::string> images;
  /// The same, for the frame from which it did.
  std::map<Case, std::string> first_images;
};

inline constexpr std::array image_suffixes{"-before.png", "-after.png", "-difference.png"};

}  // namespace perfd
