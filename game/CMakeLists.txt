find_package(glm REQUIRED)

# It changes no instruction, and lets a profile name lines and inlined functions.
add_compile_options(-g)

add_subdirectory(bench)
add_subdirectory(engine)
add_subdirectory(world)
add_subdirectory(scenes)

add_executable(lanternfall main.cpp)
target_compile_definitions(lanternfall PRIVATE
  LANTERNFALL_ASSETS="${CMAKE_CURRENT_SOURCE_DIR}/assets")
target_link_libraries(lanternfall PRIVATE
  lanternfall_scenes perfd::count_allocations CLI11::CLI11 fmt::fmt)
