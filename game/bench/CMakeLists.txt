# A project of its own, so that a game can take this folder and nothing else.
cmake_minimum_required(VERSION 3.16)

# Whether the game's project has C++, which the next line hides if the game takes this folder in.
set(has_cxx $<BOOL:$<CXX_COMPILER_ID>>)
if(PROJECT_NAME AND NOT CMAKE_CXX_COMPILER_LOADED)
  set(has_cxx 0)
endif()
project(perfd_bench LANGUAGES CXX)
include(GNUInstallDirs)

# Of the C interface. The first number goes up only if a game that was built for it would break.
set(abi_major 1)
set(abi_version ${abi_major}.0.0)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
if(CMAKE_PROJECT_NAME STREQUAL "perfd_bench" AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
include(cmake/json.cmake)

# Compiled once, for the static library and the shared one.
add_library(perfd_bench_objects OBJECT
  src/c_interface.cpp src/connection.cpp src/failure.cpp src/frame_profile.cpp src/profiler.cpp
  src/recorder.cpp src/report.cpp src/responder.cpp src/scope_tree.cpp src/serve.cpp src/socket.cpp)
set_target_properties(perfd_bench_objects PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(perfd_bench_objects PRIVATE include)
target_link_libraries(perfd_bench_objects PRIVATE ${json_target})
if(WIN32)
  target_compile_definitions(perfd_bench_objects PRIVATE NOMINMAX _CRT_SECURE_NO_WARNINGS)
  set(system_libraries ws2_32)
elseif(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # Or position-independent code could not inline one of its functions into another.
  target_compile_options(perfd_bench_objects PRIVATE -fno-semantic-interposition)
endif()

function(add_perfd_library target kind export_name)
  add_library(${target} ${kind} $<TARGET_OBJECTS:perfd_bench_objects>)
  add_library(perfd::${export_name} ALIAS ${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${export_name})
  target_include_directories(${target} PUBLIC
    $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  target_link_libraries(${target} PRIVATE ${system_libraries})
endfunction()

# What a C++ compiler links without being asked, and a C compiler does not.
set(cxx_runtime ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
list(TRANSFORM cxx_runtime REPLACE "^.*/lib(.*)\\.a$" "\\1")
list(FILTER cxx_runtime INCLUDE REGEX "^((std)?c\\+\\+.*|m|pthread)$")

# Both interfaces. A project that has only C is refused a C++ feature, and links as C.
add_perfd_library(perfd_bench STATIC bench)
target_compile_features(perfd_bench INTERFACE $<${has_cxx}:cxx_std_17>)
foreach(library ${cxx_runtime})
  target_link_libraries(perfd_bench INTERFACE $<$<NOT:${has_cxx}>:${library}>)
endforeach()

# The C interface alone. It has another name, so that -lperfd_bench still finds the C++ one.
add_perfd_library(perfd_bench_shared SHARED shared)
set_target_properties(perfd_bench_shared PROPERTIES
  OUTPUT_NAME perfd VERSION ${abi_version} SOVERSION ${abi_major})
include(cmake/exports.cmake)

# Replaces the global operator new, so only a program that asks for it gets it.
add_library(perfd_count_allocations OBJECT src/count_allocations.cpp)
add_library(perfd::count_allocations ALIAS perfd_count_allocations)
set_target_properties(perfd_count_allocations PROPERTIES EXPORT_NAME count_allocations)
target_link_libraries(perfd_count_allocations PUBLIC perfd_bench)

# A game that takes this folder in must not find itself installing it.
if(CMAKE_PROJECT_NAME MATCHES "^perfd(_bench)?$")
  include(cmake/install.cmake)
else()
  set_target_properties(perfd_bench_shared PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
