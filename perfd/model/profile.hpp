// Where the frames of one build go, or what differs between two, by function.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "perfd/model/case.hpp"
#include "perfd/model/metric.hpp"
#include "perfd/model/stacks.hpp"
#include "perfd/support/clock.hpp"

namespace perfd {

/// A function's self cost in a frame, which includes the libraries and the waits that it calls.
struct FunctionChange {
  FunctionId function;
  /// In the head: where most of the change is. 0 if not known.
  int line = 0;
  Resource resource = Resource::time;
  /// Absent for one build alone.
  std::optional<double> base;
  double head = 0;
  /// Leaves out what has only moved between it and its neighbours.
  double delta = 0;
  std::optional<Interval> delta_bounds;
  /// Whether the difference between the two builds' sources touches it.
  bool changed = false;
  /// On the stack that has most of the change: the game's function above it, the nearest one that
  /// was touched, and the library or wait below it. Each may be empty.
  std::string caller, changed_caller, via;
};

/// A function, reached by one chain of calls.
struct CallNode {
  std::size_t depth = 0;
  FunctionId function;
  CodeKind kind = CodeKind::library;
  int line = 0;
  /// In a frame, with all that it calls.
  double base = 0, head = 0;
  bool changed = false;
};

struct Profile {
  Case subject;
  Metric metric;
  Resource resource = Resource::time;
  bool paired = false;
  std::size_t rounds = 0, frames = 0;
  Seconds time{};
  /// If there are any, no other frames were sampled.
  std::vector<std::size_t> hitch_frames;
  /// Those that changed beyond noise or, for one build, the costliest. Largest first.
  std::vector<FunctionChange> functions;
  /// Others that were seen to run, and whose source has changed. The nearest to those come first.
  std::vector<FunctionChange> touched;
  /// The share of a verdict's change that `functions` add up to.
  std::optional<double> explained;
  /// Why there is no more to say, and what would help.
  std::vector<std::string> notes;
  /// In preorder. Empty if nothing could be sampled.
  std::vector<CallNode> tree;
};

}  // namespace perfd
