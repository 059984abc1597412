# Copy this folder to start from it. It takes an installed perfd, or fetches PERFD_GIT_URL.
cmake_minimum_required(VERSION 3.16)
project(fireflies LANGUAGES C)

if(PERFD_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(perfd GIT_REPOSITORY ${PERFD_GIT_URL} GIT_TAG main)
  FetchContent_MakeAvailable(perfd)
else()
  find_package(perfd REQUIRED)
endif()
find_package(SDL2 REQUIRED)

add_executable(fireflies fireflies.c)
# So that a failure can name its line.
target_compile_options(fireflies PRIVATE -g)
target_link_libraries(fireflies PRIVATE perfd::bench SDL2::SDL2)
