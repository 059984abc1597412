# Sets json_target to nlohmann_json, which is only headers, and so is needed only to build.
if(TARGET nlohmann_json::nlohmann_json OR NOT CMAKE_CROSSCOMPILING)
  if(NOT TARGET nlohmann_json::nlohmann_json)
    find_package(nlohmann_json 3.11 REQUIRED)
  endif()
  set(json_target nlohmann_json::nlohmann_json)
  return()
endif()

# This machine's headers suit any platform. But their package would put /usr/include on the path,
# and with it this machine's C library, so they are copied to a folder of their own.
find_path(PERFD_JSON_INCLUDE_DIR nlohmann/json.hpp
  PATHS /usr/local/include /usr/include CMAKE_FIND_ROOT_PATH_BOTH)
if(NOT PERFD_JSON_INCLUDE_DIR)
  message(FATAL_ERROR "perfd needs nlohmann/json.hpp, 3.11 or later. "
    "Install nlohmann-json3-dev, or set PERFD_JSON_INCLUDE_DIR.")
endif()
file(COPY ${PERFD_JSON_INCLUDE_DIR}/nlohmann DESTINATION json)
add_library(perfd_json INTERFACE)
target_include_directories(perfd_json SYSTEM INTERFACE ${CMAKE_CURRENT_BINARY_DIR}/json)
set(json_target perfd_json)
