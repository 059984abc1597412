#include <cstdlib>

#include <gtest/gtest.h>

int main(int argc, char** argv) {
  // Property tests draw the same cases every time, unless RC_PARAMS asks for others.
  setenv("RC_PARAMS", "seed=1 max_success=100", /*overwrite=*/0);
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}
