add_library(burden OBJECT burdened_game.cpp)
target_compile_definitions(burden PRIVATE ASSETS="${PROJECT_SOURCE_DIR}/game/assets")
target_link_libraries(burden PUBLIC lanternfall_scenes CLI11::CLI11 Threads::Threads)
add_executable(burdened_game)
target_link_libraries(burdened_game PRIVATE burden perfd::count_allocations)

add_executable(neighbour neighbour.cpp)
target_link_libraries(neighbour PRIVATE Threads::Threads)

add_custom_target(bench_gate DEPENDS burdened_game neighbour perfctl)
add_custom_target(bench_profile DEPENDS neighbour perfctl)

# Ten harmless edits: each puts an unused function of another size first, and half of them link the
# game's parts in another order too.
set(parts lanternfall_engine lanternfall_world lanternfall_scenes)
foreach(edit RANGE 1 10)
  add_executable(moved_game_${edit} unused_function.cpp)
  target_compile_definitions(moved_game_${edit} PRIVATE EDIT=${edit})
  if(edit GREATER 5)
    list(POP_FRONT parts first)
    list(APPEND parts ${first})
    list(TRANSFORM parts REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE objects)
    target_link_libraries(moved_game_${edit} PRIVATE ${objects})
  endif()
  target_link_libraries(moved_game_${edit} PRIVATE $<TARGET_OBJECTS:burden>
    lanternfall_scenes perfd::count_allocations Threads::Threads)
  add_dependencies(moved_game_${edit} burden)
  add_dependencies(bench_gate moved_game_${edit})
endforeach()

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

add_custom_target(bench_speed DEPENDS perfd perfctl)

add_executable(bench_changepoints changepoints.cpp)
target_link_libraries(bench_changepoints PRIVATE perfd_stats fmt::fmt)

add_executable(wrap_game wrap_game.cpp ../e2e/games/wrapped/glx.cpp)
target_include_directories(wrap_game PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(wrap_game PRIVATE perfd::bench square_xlib GL)
add_custom_target(bench_wrap DEPENDS wrap_game perfctl)
