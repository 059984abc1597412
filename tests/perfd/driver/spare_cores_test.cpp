#include "perfd/driver/spare_cores.hpp"

#include <gtest/gtest.h>

#include "tests/support/fake_launcher.hpp"

namespace perfd {
namespace {

class SpareCoresTest : public testing::Test {
 public:
  /// How many probes follow a frame with these two turns.
  int probes_after(FrameClocks base, FrameClocks head) {
    const int before = launcher.probes;
    spare_cores.await_after(std::array{base, head});
    return launcher.probes - before;
  }

  void begin_threaded_round() {
    spare_cores.begin_round();
    probes_after(threaded, threaded);
  }

  const FrameClocks threaded{.wall_ms = 7, .cpu_ms = 12, .helpers_ms = 5};
  const FrameClocks crowded{.wall_ms = 21, .cpu_ms = 12, .lost_ms = 9};
  FakeLauncher launcher;
  SpareCores spare_cores{launcher};
};

TEST_F(SpareCoresTest, ItWaitsOutANeighbourOnlyWhereThreadsWereCrowded) {
  launcher.busy_probes = 20;
  EXPECT_EQ(probes_after(crowded, crowded), 0);
  EXPECT_EQ(probes_after(threaded, crowded), 0);
  EXPECT_EQ(probes_after(threaded, threaded), 0);
  EXPECT_EQ(probes_after(threaded, crowded), 21);
}

TEST_F(SpareCoresTest, AMachineThatStaysBusyCostsOneWaitAndThenAProbeEachRound) {
  launcher.busy_probes = SpareCores::patience + 1;
  begin_threaded_round();
  EXPECT_EQ(probes_after(threaded, crowded), SpareCores::patience);
  EXPECT_TRUE(spare_cores.has_given_up());
  EXPECT_EQ(probes_after(threaded, crowded), 0);
  begin_threaded_round();
  EXPECT_EQ(probes_after(threaded, crowded), 1);
  EXPECT_EQ(probes_after(threaded, crowded), 0);

  begin_threaded_round();
  EXPECT_EQ(probes_after(threaded, crowded), 1);
  launcher.busy_probes = launcher.probes + 5;
  EXPECT_EQ(probes_after(threaded, crowded), 6);
  EXPECT_FALSE(spare_cores.has_given_up());
}

TEST_F(SpareCoresTest, BriefLullsCannotStretchARoundPastFourTimesItsLength) {
  constexpr int frames = 100;
  for (int frame = 0; frame < frames; ++frame) {
    launcher.busy_probes = launcher.probes + 10;
    probes_after(threaded, crowded);
  }
  const double played_ms = frames * (threaded.wall_ms + crowded.wall_ms);
  EXPECT_LE((launcher.probes - SpareCores::patience) * milliseconds(Launcher::probe_time),
            3 * played_ms);
}

}  // namespace
}  // namespace perfd
