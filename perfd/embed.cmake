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
