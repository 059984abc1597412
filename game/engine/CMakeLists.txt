find_package(glfw3 3.3 REQUIRED)
pkg_check_modules(egl REQUIRED IMPORTED_TARGET egl)
find_program(GLAD glad REQUIRED)

set(glad_dir ${CMAKE_CURRENT_BINARY_DIR}/glad)
add_custom_command(
  OUTPUT ${glad_dir}/src/gl.c ${glad_dir}/include/glad/gl.h
  COMMAND ${GLAD} --quiet --reproducible --api gl:core=3.3 --extensions= --out-path ${glad_dir} c
  COMMENT "Generating the OpenGL 3.3 loader"
  VERBATIM)
add_library(glad STATIC ${glad_dir}/src/gl.c)
target_include_directories(glad SYSTEM PUBLIC ${glad_dir}/include)
target_compile_options(glad PRIVATE -w)

perfd_library(lanternfall_engine
  SOURCES assets.cpp backdrop.cpp blur.cpp color.cpp controls.cpp device.cpp fields.cpp
          headless.cpp image.cpp noise.cpp packed_backdrop.cpp screen_pass.cpp shader.cpp
          shape_painter.cpp shelf_packer.cpp sprite_batch.cpp sprite_cache.cpp sprite_sheets.cpp
          texture.cpp window.cpp reference/plain_backdrop.cpp
  PUBLIC glm::glm Threads::Threads
  PRIVATE glad glfw PkgConfig::egl PkgConfig::stb fmt::fmt tomlplusplus::tomlplusplus)
