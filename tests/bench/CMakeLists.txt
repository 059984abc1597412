add_executable(burdened_game burdened_game.cpp)
target_compile_definitions(burdened_game PRIVATE ASSETS="${PROJECT_SOURCE_DIR}/game/assets")
target_link_libraries(burdened_game PRIVATE lanternfall_scenes perfd::count_allocations)

add_executable(neighbour neighbour.cpp)
target_link_libraries(neighbour PRIVATE Threads::Threads)

add_executable(bench_gate gate.cpp resample.cpp rig.cpp)
target_link_libraries(bench_gate PRIVATE perfd_report perfd_git)
add_dependencies(bench_gate burdened_game neighbour perfctl)

add_executable(bench_techniques techniques.cpp)
target_link_libraries(bench_techniques PRIVATE perfd_git)
add_dependencies(bench_techniques lanternfall)

add_executable(bench_update update.cpp)
target_compile_definitions(bench_update PRIVATE ASSETS="${PROJECT_SOURCE_DIR}/game/assets")
target_link_libraries(bench_update PRIVATE lanternfall_scenes)

perfd_library(seed_store SOURCES seed_store.cpp PUBLIC perfd_formats perfd_git perfd_store)

add_executable(bench_store store.cpp)
target_link_libraries(bench_store PRIVATE perfd_client seed_store)
add_dependencies(bench_store perfd lanternfall)

add_executable(bench_seed seed.cpp)
target_link_libraries(bench_seed PRIVATE seed_store)
add_custom_target(bench_dashboard DEPENDS bench_seed perfd)

add_executable(bench_changepoints changepoints.cpp)
target_link_libraries(bench_changepoints PRIVATE perfd_stats fmt::fmt)
