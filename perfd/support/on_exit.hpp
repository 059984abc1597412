#pragma once

namespace perfd {

/// Calls `action` however its scope is left.
template <typename Action>
struct OnExit {
  Action action;
  ~OnExit() { action(); }
};

template <typename Action>
OnExit(Action) -> OnExit<Action>;

}  // namespace perfd
