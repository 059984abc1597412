# A project of its own, so that a game can take this folder and nothing else.
cmake_minimum_required(VERSION 3.16)
project(perfd_bench LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 17)
if(NOT TARGET nlohmann_json::nlohmann_json)
  find_package(nlohmann_json 3.11 REQUIRED)
endif()

add_library(perfd_bench STATIC
  src/frame_profile.cpp src/profiler.cpp src/recorder.cpp src/report.cpp src/serve.cpp)
add_library(perfd::bench ALIAS perfd_bench)
target_compile_features(perfd_bench PUBLIC cxx_std_17)
target_include_directories(perfd_bench PUBLIC include)
target_link_libraries(perfd_bench PRIVATE nlohmann_json::nlohmann_json)

# Replaces the global operator new, so only a program that asks for it gets it.
add_library(perfd_count_allocations OBJECT src/count_allocations.cpp)
add_library(perfd::count_allocations ALIAS perfd_count_allocations)
target_link_libraries(perfd_count_allocations PUBLIC perfd_bench)

add_executable(sparks EXCLUDE_FROM_ALL example/sparks.cpp)
target_link_libraries(sparks PRIVATE perfd::bench perfd::count_allocations)
