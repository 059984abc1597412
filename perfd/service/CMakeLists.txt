find_package(OpenSSL REQUIRED)

perfd_library(perfd_service
  SOURCES access.cpp announcements.cpp budget_cache.cpp chore.cpp dispatcher.cpp documents.cpp
          follower.cpp ledger.cpp local_executor.cpp log.cpp node.cpp nomad_executor.cpp
          notifier.cpp order.cpp outcome.cpp review.cpp service.cpp settings.cpp standing.cpp
          worker.cpp worker_process.cpp
  PUBLIC perfd_client perfd_runner perfd_store perfd_formats
  PRIVATE perfd_report perfd_schemas Boost::url OpenSSL::Crypto)
