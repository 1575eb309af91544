# Compiles each header alone, twice over to test its guard, and then each of its BELAY_..._INIT macros.
#   cmake -DINCLUDE_FOLDER=... -DCOMPILER=... -DLANGUAGE=c|c++ -DSTANDARD=... -P check_headers.cmake
cmake_minimum_required(VERSION 3.22)

file(GLOB_RECURSE headers RELATIVE "${INCLUDE_FOLDER}" "${INCLUDE_FOLDER}/*.h")
if(NOT "belay.h" IN_LIST headers)
  message(FATAL_ERROR "${INCLUDE_FOLDER} does not hold belay.h")
endif()
file(READ "${INCLUDE_FOLDER}/belay.h" umbrella)
set(source_file "${CMAKE_CURRENT_BINARY_DIR}/header_as_${STANDARD}.txt")

function(compile_alone header)
  execute_process(
    COMMAND "${COMPILER}" -x ${LANGUAGE} -std=${STANDARD} -pedantic-errors -Wall -Wextra -Wundef -Werror -fsyntax-only
            "-I${INCLUDE_FOLDER}" "${source_file}"
    RESULT_VARIABLE status)
  if(NOT status EQUAL 0)
    message(SEND_ERROR "${header} does not compile alone as ${STANDARD}")
  endif()
endfunction()

foreach(header IN LISTS headers)
  if(NOT header STREQUAL "belay.h" AND NOT umbrella MATCHES "#include \"${header}\"")
    message(SEND_ERROR "belay.h does not include ${header}")
  endif()

  set(source "#include <${header}>\n#include <${header}>\n")
  file(READ "${INCLUDE_FOLDER}/${header}" text)
  string(REGEX MATCHALL "#define BELAY_[A-Z0-9_]+_INIT " definitions "${text}")
  foreach(definition IN LISTS definitions)
    string(REGEX REPLACE "#define (.*)_INIT " "\\1" name "${definition}")
    string(TOLOWER "${name}" type)
    string(APPEND source "${type} a_${type} = ${name}_INIT;\n")
  endforeach()
  file(WRITE "${source_file}" "${source}")
  compile_alone("${header}")
endforeach()

if(LANGUAGE STREQUAL "c++")
  file(GLOB_RECURSE wrappers "${INCLUDE_FOLDER}/*.hpp")
  foreach(wrapper IN LISTS wrappers)
    file(WRITE "${source_file}" "#include \"${wrapper}\"\n#include \"${wrapper}\"\n")
    compile_alone("${wrapper}")
  endforeach()
endif()
