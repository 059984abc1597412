# Compiles text files into a library, so that the programs need nothing beside them:
#
#   perfd_embed(perfd_schemas perfd::schemas run run.schema.json ...)
#
# defines `const std::string_view perfd::schemas::run`. The build runs this same file as a script.
if(CMAKE_SCRIPT_MODE_FILE)
  file(READ ${INPUT} text)
  file(WRITE ${OUTPUT} "#include <string_view>\nnamespace ${NAMESPACE} {\n"
    "const char ${NAME}_text[] = R\"perfd_embed(${text})perfd_embed\";\n"
    "extern const std::string_view ${NAME}{${NAME}_text, sizeof ${NAME}_text - 1};\n}\n")
  return()
endif()

function(perfd_embed target namespace)
  while(ARGN)
    list(POP_FRONT ARGN name input)
    cmake_path(ABSOLUTE_PATH input)
    set(output ${CMAKE_CURRENT_BINARY_DIR}/embedded_${name}.cpp)
    add_custom_command(
      OUTPUT ${output}
      COMMAND ${CMAKE_COMMAND} -DINPUT=${input} -DOUTPUT=${output} -DNAMESPACE=${namespace}
              -DNAME=${name} -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
      DEPENDS ${input} ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
      VERBATIM)
    list(APPEND sources ${output})
  endwhile()
  perfd_library(${target} SOURCES ${sources})
  target_compile_options(${target} PRIVATE -w)
endfunction()

# Defines `const std::map<std::string_view, std::string_view> NAMESPACE::NAME`, from the name of
# each file in the folder to its text.
function(perfd_embed_folder target namespace name folder)
  file(GLOB files CONFIGURE_DEPENDS RELATIVE ${folder} ${folder}/*)
  foreach(file ${files})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${folder}/${file})
    file(READ ${folder}/${file} text)
    string(APPEND entries "{\"${file}\", R\"perfd_embed(${text})perfd_embed\"},\n")
  endforeach()
  file(CONFIGURE OUTPUT embedded_${name}.cpp @ONLY CONTENT
    "#include <map>\n#include <string_view>\nnamespace @namespace@ {
extern const std::map<std::string_view, std::string_view> @name@{\n@entries@};\n}\n")
  perfd_library(${target} SOURCES ${CMAKE_CURRENT_BINARY_DIR}/embedded_${name}.cpp)
endfunction()
