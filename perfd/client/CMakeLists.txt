find_package(CURL REQUIRED)

perfd_library(perfd_client
  SOURCES api_client.cpp transfer.cpp
  PUBLIC perfd_formats
  PRIVATE CURL::libcurl)
