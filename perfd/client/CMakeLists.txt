find_package(CURL REQUIRED)

perfd_library(perfd_client
  SOURCES api_client.cpp github.cpp nomad.cpp transfer.cpp
  PUBLIC perfd_formats
  PRIVATE Boost::headers CURL::libcurl)
