find_package(OpenSSL REQUIRED)

perfd_library(perfd_http
  SOURCES api.cpp router.cpp routes.cpp server.cpp
  PUBLIC perfd_service
  PRIVATE perfd_formats perfd_report perfd_schemas perfd_web Boost::url OpenSSL::Crypto)
target_compile_definitions(perfd_http PRIVATE PERFD_VERSION="${PROJECT_VERSION}")
