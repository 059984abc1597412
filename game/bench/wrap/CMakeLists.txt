# The wrapper: a library that perfd preloads into a game with no adapter. README.md is its map.
find_path(xlib_headers X11/Xlib.h REQUIRED)
find_path(xcb_headers xcb/xcb.h REQUIRED)
find_path(glx_headers GL/glx.h REQUIRED)
find_path(vulkan_headers vulkan/vulkan_core.h REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(perfd_wrap MODULE ${sources})
target_include_directories(perfd_wrap PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_definitions(perfd_wrap PRIVATE FMT_HEADER_ONLY)
set_target_properties(perfd_wrap PROPERTIES
  OUTPUT_NAME perfd-wrap CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
if(CMAKE_RUNTIME_OUTPUT_DIRECTORY)
  set_target_properties(perfd_wrap PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
else()
  set_target_properties(perfd_wrap PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endif()

# It runs inside other people's programs, so it is the same in every preset: optimised, since its
# dlsym has to end in a jump, and with no sanitizer.
target_compile_options(perfd_wrap PRIVATE
  -O2 -fno-lto -fno-sanitize=all -U_FORTIFY_SOURCE -ftls-model=initial-exec -Wno-ignored-attributes)
# A game may bring an older C++ library of its own. All else is looked up in the game's process.
target_link_libraries(perfd_wrap PRIVATE nlohmann_json::nlohmann_json)
target_link_options(perfd_wrap PRIVATE -fno-sanitize=all -static-libstdc++
  LINKER:--exclude-libs=ALL,--gc-sections,-z,defs,-z,now
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map
  # One hook has the name of a function of that library.
  LINKER:-z,muldefs)
