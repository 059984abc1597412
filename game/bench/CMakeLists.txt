# A project of its own, so that a game can take this folder and nothing else.
cmake_minimum_required(VERSION 3.16)
project(perfd_bench LANGUAGES CXX)
include(GNUInstallDirs)

set(CMAKE_CXX_STANDARD 17)
if(NOT TARGET nlohmann_json::nlohmann_json)
  find_package(nlohmann_json 3.11 REQUIRED)
endif()

add_library(perfd_bench STATIC
  src/connection.cpp src/frame_profile.cpp src/profiler.cpp src/recorder.cpp src/report.cpp
  src/serve.cpp)
add_library(perfd::bench ALIAS perfd_bench)
set_target_properties(perfd_bench PROPERTIES EXPORT_NAME bench)
target_compile_features(perfd_bench PUBLIC cxx_std_17)
target_include_directories(perfd_bench PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
# It is only headers, so the installed library does not need it.
target_link_libraries(perfd_bench PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)

# Replaces the global operator new, so only a program that asks for it gets it.
add_library(perfd_count_allocations OBJECT src/count_allocations.cpp)
add_library(perfd::count_allocations ALIAS perfd_count_allocations)
set_target_properties(perfd_count_allocations PROPERTIES EXPORT_NAME count_allocations)
target_link_libraries(perfd_count_allocations PUBLIC perfd_bench)

# A game that takes this folder in must not find itself installing it.
if(CMAKE_PROJECT_NAME MATCHES "^perfd(_bench)?$")
  set(share ${CMAKE_INSTALL_DATADIR}/perfd)
  install(TARGETS perfd_bench perfd_count_allocations EXPORT perfd
    OBJECTS DESTINATION ${CMAKE_INSTALL_LIBDIR}/perfd)
  install(EXPORT perfd NAMESPACE perfd:: FILE perfd-config.cmake
    DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/perfd)
  install(DIRECTORY include/perfd TYPE INCLUDE)
  install(DIRECTORY example love DESTINATION ${share})
endif()
