add_subdirectory(importers)

add_executable(perfctl
  alerts.cpp bisect.cpp calibrate.cpp changepoints.cpp checkup.cpp console.cpp contest.cpp
  delivery.cpp diff.cpp doctor.cpp gate.cpp import.cpp init.cpp jobs.cpp ledger.cpp main.cpp
  merge.cpp next_command.cpp output.cpp project.cpp publish.cpp remote.cpp run.cpp runs.cpp
  shard_file.cpp show.cpp stored_run.cpp tokens.cpp)
target_compile_definitions(perfctl PRIVATE PERFD_VERSION="${PROJECT_VERSION}")
target_link_libraries(perfctl PRIVATE
  perfd_client perfd_importers perfd_report perfd_runner CLI11::CLI11)
