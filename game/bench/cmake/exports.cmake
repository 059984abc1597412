# The shared library exports the functions of bench.h, and nothing else. The linker is told so,
# since dllexport in the objects would have every game that links them statically export them too.
set(header ${CMAKE_CURRENT_SOURCE_DIR}/include/perfd/bench.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header})
file(READ ${header} declarations)
string(REGEX MATCHALL "\n[a-z][a-z_* ]* perfd_[a-z_]+\\(" functions "${declarations}")
list(TRANSFORM functions REPLACE ".* (perfd_[a-z_]+)\\(" "\\1")

if(WIN32)
  list(JOIN functions "\n" lines)
  file(GENERATE OUTPUT perfd.def CONTENT "EXPORTS\n${lines}\n")
  target_sources(perfd_bench_shared PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/perfd.def)
  # perfd.dll with any compiler, and no DLL of MinGW's to go with it.
  set_target_properties(perfd_bench_shared PROPERTIES PREFIX "")
  target_link_options(perfd_bench_shared PRIVATE $<$<BOOL:${MINGW}>:-static>)
elseif(APPLE)
  target_link_options(perfd_bench_shared PRIVATE LINKER:-exported_symbol,_perfd_*)
else()
  file(GENERATE OUTPUT perfd.map CONTENT "{ global: ${functions}; local: *; };\n")
  set(map ${CMAKE_CURRENT_BINARY_DIR}/perfd.map)
  target_link_options(perfd_bench_shared PRIVATE LINKER:--version-script=${map})
  set_target_properties(perfd_bench_shared PROPERTIES LINK_DEPENDS ${map})
endif()
