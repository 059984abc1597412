find_package(SQLite3 REQUIRED)
find_package(SQLiteCpp REQUIRED)
find_package(OpenSSL REQUIRED)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)

perfd_library(perfd_store
  SOURCES blob.cpp history.cpp migrations.cpp store.cpp
  PUBLIC perfd_core
  PRIVATE SQLiteCpp OpenSSL::Crypto PkgConfig::zstd)
