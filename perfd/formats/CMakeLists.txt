find_package(OpenSSL REQUIRED)
find_package(valijson REQUIRED)
find_library(libcsv csv REQUIRED)

perfd_library(perfd_formats
  SOURCES base64.cpp config_file.cpp csv_reader.cpp file.cpp frames.cpp history_table.cpp json.cpp
          protocol.cpp run_file.cpp schema.cpp summary_file.cpp toml_document.cpp
  PUBLIC perfd_core nlohmann_json::nlohmann_json
  PRIVATE perfd_schemas Boost::headers OpenSSL::Crypto tomlplusplus::tomlplusplus ${libcsv})
target_compile_definitions(perfd_formats PRIVATE VALIJSON_USE_EXCEPTIONS)
