#pragma once

#include "perfd/model/config.hpp"
#include "perfd/verdict/sequential.hpp"

namespace perfd {

/// What to play, and for how long.
struct Plan {
  /// Whose budgets judge. In a comparison it is the base's, so that a head cannot loosen them.
  Config config;
  Suite suite;
  StoppingRule rule;
  /// In a bisection, a scene that neither build has is not yet written, and no typo.
  bool scenes_may_be_absent = false;
  /// A search for culprits has to follow a rise even where the head's replay went another way.
  bool counts_other_work = false;
};

}  // namespace perfd
