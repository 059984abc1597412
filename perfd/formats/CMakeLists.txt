find_package(OpenSSL REQUIRED)
find_package(valijson REQUIRED)

perfd_library(perfd_formats
  SOURCES base64.cpp config_file.cpp file.cpp frames.cpp json.cpp protocol.cpp run_file.cpp
          schema.cpp
  PUBLIC perfd_core nlohmann_json::nlohmann_json
  PRIVATE perfd_schemas OpenSSL::Crypto tomlplusplus::tomlplusplus)
target_compile_definitions(perfd_formats PRIVATE VALIJSON_USE_EXCEPTIONS)
