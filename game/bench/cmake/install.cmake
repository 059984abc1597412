install(TARGETS perfd_bench perfd_bench_shared perfd_count_allocations EXPORT perfd
  OBJECTS DESTINATION ${CMAKE_INSTALL_LIBDIR}/perfd)
install(DIRECTORY include/perfd TYPE INCLUDE)

# The sources go too, to be compiled for another platform.
set(share ${CMAKE_INSTALL_DATADIR}/perfd)
install(FILES CMakeLists.txt DESTINATION ${share})
install(DIRECTORY cmake include src example example-c example-python godot love
  DESTINATION ${share} PATTERN __pycache__ EXCLUDE)

install(EXPORT perfd NAMESPACE perfd:: FILE perfd-config.cmake
  DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/perfd)

if(MSVC)
  return()
endif()

# Paths start from the .pc file's own folder, so that the prefix can be moved.
file(RELATIVE_PATH to_includedir
  ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
function(install_pc name description libs private_libs)
  configure_file(cmake/perfd.pc.in ${name}.pc @ONLY)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${name}.pc
    DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

set(needs ${cxx_runtime} ${system_libraries})
list(TRANSFORM needs PREPEND -l)
list(JOIN needs " " needs)
install_pc(perfd "C interface" -lperfd "${needs}")
install_pc(perfd-static "C and C++ interfaces, linked statically" "-lperfd_bench ${needs}" "")
# What -lperfd finds under -static.
install(FILES $<TARGET_FILE:perfd_bench> TYPE LIB RENAME libperfd.a)
