# The C++ headers use every function and enumerator of the C API, and belay.hpp includes them all. That the declared
# functions are the exported ones is for tests/abi to check.
#   cmake -DINCLUDE_FOLDER=... -DCOMPILER=... -P check_coverage.cmake
cmake_minimum_required(VERSION 3.22)

# The C functions that make a view, a transfer or an argument set these; a callback's flag comes with its C struct.
set(left_to_c "^BELAY_(ARGUMENT_(NULL|INTEGER|F32|F64|SPAN|VIEW|STRINGS|SCRATCH|TABLE|STRUCT)|(VIEW|SPAN|TRANSFER)_.*")
string(APPEND left_to_c "|ROW_MAJOR|DEVICE_CUDA)$")

execute_process(COMMAND "${COMPILER}" -E -P "-I${INCLUDE_FOLDER}" "${INCLUDE_FOLDER}/belay.h"
  OUTPUT_VARIABLE declarations COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "belay_[a-z0-9_]+\\(|BELAY_[A-Z0-9_]+" declared "${declarations}")
list(TRANSFORM declared REPLACE "\\($" "")
list(FILTER declared EXCLUDE REGEX "${left_to_c}")
if(NOT "belay_version" IN_LIST declared OR NOT "BELAY_F32" IN_LIST declared)
  message(FATAL_ERROR "found no belay_version or no BELAY_F32 in the C headers")
endif()

file(READ "${INCLUDE_FOLDER}/belay.hpp" umbrella)
file(GLOB headers RELATIVE "${INCLUDE_FOLDER}" "${INCLUDE_FOLDER}/belay/*.hpp")
set(used "")
foreach(header IN LISTS headers)
  if(NOT umbrella MATCHES "#include \"${header}\"")
    message(SEND_ERROR "belay.hpp does not include ${header}")
  endif()
  file(READ "${INCLUDE_FOLDER}/${header}" text)
  string(REGEX REPLACE "//[^\n]*" "" code "${text}")
  string(REGEX MATCHALL "[A-Za-z0-9_]+" names "${code}")
  list(APPEND used ${names})
endforeach()

list(REMOVE_ITEM declared ${used})
foreach(name IN LISTS declared)
  message(SEND_ERROR "no C++ header uses ${name}")
endforeach()
