# Copy this folder to start from it. It takes an installed perfd, or fetches PERFD_GIT_URL.
cmake_minimum_required(VERSION 3.16)
project(sparks LANGUAGES CXX)

if(PERFD_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(perfd GIT_REPOSITORY ${PERFD_GIT_URL} GIT_TAG main)
  FetchContent_MakeAvailable(perfd)
else()
  find_package(perfd REQUIRED)
endif()

add_executable(sparks sparks.cpp)
# So that a failure can name its line.
target_compile_options(sparks PRIVATE -g)
target_link_libraries(sparks PRIVATE perfd::bench perfd::count_allocations)
