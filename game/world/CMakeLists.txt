perfd_library(lanternfall_world
  SOURCES crowd.cpp grid.cpp horde.cpp world.cpp
  PUBLIC glm::glm
  PRIVATE perfd::bench)

# No fused multiply-add, so that every instruction set computes the same state.
target_compile_options(lanternfall_world PRIVATE -O3 -ffp-contract=off -fno-math-errno)
