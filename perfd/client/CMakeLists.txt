find_package(CURL REQUIRED)

perfd_library(perfd_client
  SOURCES api_client.cpp transfer.cpp
  PRIVATE perfd_formats CURL::libcurl)
