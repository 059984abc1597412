add_executable(perfctl
  console.cpp diff.cpp gate.cpp main.cpp project.cpp run.cpp selection.cpp show.cpp stored_run.cpp
  verdict.cpp)
target_compile_definitions(perfctl PRIVATE PERFD_VERSION="${PROJECT_VERSION}")
target_link_libraries(perfctl PRIVATE perfd_client perfd_report perfd_runner CLI11::CLI11)
