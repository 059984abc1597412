find_package(SQLite3 REQUIRED)
find_package(SQLiteCpp REQUIRED)
find_package(OpenSSL REQUIRED)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)

perfd_library(perfd_store
  SOURCES alerts.cpp backup.cpp blob.cpp branches.cpp comparisons.cpp history.cpp job_logs.cpp
          jobs.cpp migrations.cpp outbox.cpp packing.cpp placements.cpp runs.cpp store.cpp tokens.cpp
  PUBLIC perfd_core
  PRIVATE perfd_formats SQLiteCpp SQLite::SQLite3 OpenSSL::Crypto PkgConfig::zstd)
