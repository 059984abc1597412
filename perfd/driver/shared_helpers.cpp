#include "perfd/driver/shared_helpers.hpp"

#include "perfd/driver/game.hpp"

namespace perfd {

void with_shared_helpers(const Build& build, const Suite& suite, const Testbed& testbed,
                         const std::function<void()>& work) {
  try {
    return work();
  } catch (const SharesHelper&) {
    testbed.monitor.report({"starting a helper that both builds share"});
  }

  Game host{build, suite.settings, testbed};
  // The helper may be started as late as the first frame.
  if (const std::vector<Case> cases = suite.cases(host.info().scenes); !cases.empty()) {
    host.set_up(cases.front());
    host.warm_up(1);
  }
  try {
    work();
  } catch (const SharesHelper&) {
    throw Error{
        "one build waits for a process of the other, which is suspended; start that process "
        "before perfd, or set suspend = false in perf.toml"};
  }
}

}  // namespace perfd
