add_executable(perfctl
  bisect.cpp calibrate.cpp console.cpp contest.cpp delivery.cpp diff.cpp gate.cpp main.cpp
  next_command.cpp project.cpp run.cpp selection.cpp show.cpp stored_run.cpp)
target_compile_definitions(perfctl PRIVATE PERFD_VERSION="${PROJECT_VERSION}")
target_link_libraries(perfctl PRIVATE perfd_client perfd_report perfd_runner CLI11::CLI11)
