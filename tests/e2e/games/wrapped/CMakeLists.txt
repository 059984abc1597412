# Square, once for each way of presenting. A sanitizer would take the wrapper's place in front of
# malloc and the clock, so these are built as players get them, with symbols for the profiler.
add_compile_options(-g -fno-sanitize=all)
add_link_options(-fno-sanitize=all)

add_library(square STATIC habits.cpp options.cpp world.cpp)
target_link_libraries(square PUBLIC Threads::Threads)
add_library(square_main OBJECT main.cpp)
add_library(square_xlib STATIC xlib_screen.cpp)
target_link_libraries(square_xlib PUBLIC square X11)

add_custom_target(squares)
function(add_square way)
  add_executable(square_${way} ${way}.cpp)
  target_link_libraries(square_${way} PRIVATE square ${ARGN})
  add_dependencies(squares square_${way})
endfunction()

# Libraries go by name, so that building the programs alone needs none of them.
add_square(glx square_main square_xlib GL)
add_square(glx_loaded square_main square_xlib ${CMAKE_DL_LIBS})
add_square(egl square_main square_xlib EGL)
add_square(vulkan square_main vulkan xcb)
add_square(sdl_surface square_main SDL2)
add_square(sdl_renderer square_main SDL2)

add_square(late_greeter square_xlib GL)
target_sources(square_late_greeter PRIVATE glx.cpp)
