#include "perfd/model/build.hpp"

#include <fmt/core.h>

namespace perfd {

std::string advice_on_failure(const Build& build) {
  if (build.harness_from.empty()) return "";
  return fmt::format(
      "\n{} is from before perfd was adopted, so it borrowed the perf.toml of {}. There, list in "
      "`harness` any files that it lacks{}, and see that `build` and `run` "
      "suit old commits too",
      build.name, build.harness_from,
      build.config.wrap ? "" : ", such as the adapter, or set `wrap = true` to need none");
}

}  // namespace perfd
