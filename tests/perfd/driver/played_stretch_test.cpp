#include "perfd/driver/played_stretch.hpp"

#include <gtest/gtest.h>

namespace perfd {
namespace {

/// A minute of 2 ms frames, with a first key at frame 100.
struct PlayedStretch : testing::Test {
  void weigh(FrameRange frames, double ms) {
    std::fill_n(recording.frame_ms.begin() + frames.first - 1, frames.size(), ms);
  }
  /// Of the measured frames.
  int middle() const {
    return measured_frames(choose_skip_frames(recording, settings), settings).first + 50;
  }

  Recording recording{.input = {{5, InputKind::move}, {100, InputKind::key_down, 65}},
                      .frame_ms = std::vector<double>(3600, 2)};
  Settings settings{.warmup_frames = 20, .frames = 100};
};

TEST_F(PlayedStretch, IsTheHeaviestAfterTheFirstPress) {
  weigh({1, 99}, 30);
  weigh({2000, 2100}, 4);
  EXPECT_NEAR(middle(), 2050, 50);
}

TEST_F(PlayedStretch, IsEarlyIfThatIsNearlyAsHeavy) {
  weigh({700, 800}, 3.8);
  weigh({3000, 3100}, 4);
  EXPECT_NEAR(middle(), 750, 50);
}

TEST_F(PlayedStretch, IsNotTheMenusNorAPauseForLoading) {
  weigh({100, 300}, 2.2);
  weigh({1000, 1005}, 900);
  EXPECT_EQ(choose_skip_frames(recording, settings), 399);
}

TEST_F(PlayedStretch, EndsBeforeTheKeysThatQuit) {
  recording.input.push_back({3200, InputKind::key_down, 9});
  weigh({3200, 3600}, 9);
  EXPECT_GT(middle(), 3199);
  recording.ending = Recording::Ending::game_exited;
  EXPECT_EQ(frames_in_play(recording), (FrameRange{100, 3199}));
  EXPECT_LT(middle(), 3150);
}

TEST_F(PlayedStretch, EndsWithAPlayThatIsTooShort) {
  recording.frame_ms.resize(150);
  EXPECT_EQ(choose_skip_frames(recording, settings), 30);
  recording.frame_ms.resize(110);
  EXPECT_EQ(choose_skip_frames(recording, settings), 0);
}

}  // namespace
}  // namespace perfd
