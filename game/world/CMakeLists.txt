perfd_library(lanternfall_world
  SOURCES camp.cpp combat.cpp crowd.cpp gems.cpp grid.cpp growth.cpp horde.cpp party.cpp
          pathfinder.cpp pilot.cpp spawner.cpp split_horde.cpp tactics.cpp terrain.cpp world.cpp
          reference/brute_tactics.cpp reference/record_horde.cpp
  PUBLIC glm::glm
  PRIVATE perfd::bench)

# No fused multiply-add, so that every instruction set computes the same state. The other two
# change no result, and let loops with square roots and comparisons be vectorised.
target_compile_options(lanternfall_world PRIVATE
  -O3 -ffp-contract=off -fno-math-errno -fno-trapping-math)
