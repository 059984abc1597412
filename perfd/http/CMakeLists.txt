perfd_library(perfd_http
  SOURCES api.cpp api_alerts.cpp api_frames.cpp api_history.cpp api_jobs.cpp api_operations.cpp
          api_runs.cpp api_workers.cpp guard.cpp router.cpp routes.cpp server.cpp
  PUBLIC perfd_service
  PRIVATE perfd_report perfd_schemas perfd_web Boost::url)
target_compile_definitions(perfd_http PRIVATE PERFD_VERSION="${PROJECT_VERSION}")
