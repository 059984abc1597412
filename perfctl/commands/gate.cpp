#include "perfctl/commands.hpp"
#include "perfctl/live_comparison.hpp"

namespace perfd::cli {

Exit gate(const CompareOptions& options) {
  CompareOptions for_ci = options;
  // One broken budget decides a gate. But what is accepted goes on record, and must be whole.
  for_ci.lockstep.rule.stop_at_failure = options.accept.empty();
  return compare_live(for_ci);
}

}  // namespace perfd::cli
