perfd_library(perfd_service
  SOURCES log.cpp watcher.cpp
  PUBLIC perfd_runner perfd_store
  PRIVATE perfd_formats)
