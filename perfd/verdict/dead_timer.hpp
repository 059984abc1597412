#pragma once

#include "perfd/model/budget.hpp"

namespace perfd {

/// Whether the budget is on a time that the head reports as 0 in every frame of every case that it
/// covers, as a timer does that the platform lacks. That is no measurement, and so no pass.
bool is_on_dead_timer(const Budget& budget, const Run& head);

}  // namespace perfd
