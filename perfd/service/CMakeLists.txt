find_package(OpenSSL REQUIRED)

perfd_library(perfd_service
  SOURCES access.cpp announcements.cpp budget_cache.cpp chore.cpp dispatcher.cpp documents.cpp follower.cpp
          job_files.cpp ledger.cpp local_executor.cpp log.cpp notifier.cpp outcome.cpp review.cpp
          service.cpp settings.cpp standing.cpp worker.cpp
  PUBLIC perfd_runner perfd_store perfd_formats
  PRIVATE perfd_client perfd_report perfd_schemas Boost::url OpenSSL::Crypto)
