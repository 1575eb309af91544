# The library exports the functions that the headers declare and baseline/exports.txt lists, and no other symbol.
#   cmake -DINCLUDE_FOLDER=... -DCOMPILER=... -DNM=... -DLIBRARY=... -P check_exports.cmake
cmake_minimum_required(VERSION 3.22)

# Without comments and macros, only a function's name stands right before a parenthesis.
execute_process(COMMAND "${COMPILER}" -E -P "-I${INCLUDE_FOLDER}" "${INCLUDE_FOLDER}/belay.h"
  OUTPUT_VARIABLE declarations COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "belay_[a-z0-9_]+\\(" declared "${declarations}")
list(TRANSFORM declared REPLACE "\\($" "")
if(NOT "belay_version" IN_LIST declared)
  message(FATAL_ERROR "found no declaration of belay_version in the headers")
endif()

execute_process(COMMAND "${NM}" --dynamic --defined-only --format=posix "${LIBRARY}"
  OUTPUT_VARIABLE table COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "[^\n]+" exported "${table}")
list(FILTER exported EXCLUDE REGEX "^BELAY_[0-9.]+(@[^ ]*)? A ") # the name of a symbol version
list(TRANSFORM exported REPLACE "[@ ].*" "")

foreach(name IN LISTS declared)
  if(NOT name IN_LIST exported)
    message(SEND_ERROR "${name} is declared but not exported")
  endif()
endforeach()
foreach(name IN LISTS exported)
  if(NOT name IN_LIST declared)
    message(SEND_ERROR "${name} is exported but not declared")
  endif()
endforeach()

file(STRINGS "${CMAKE_CURRENT_LIST_DIR}/baseline/exports.txt" listed)
foreach(name IN LISTS listed)
  if(NOT name IN_LIST exported)
    message(SEND_ERROR "${name} is no longer exported, which breaks the programs that call it")
  endif()
endforeach()
foreach(name IN LISTS exported)
  if(NOT name IN_LIST listed)
    message(SEND_ERROR "${name} is exported but not listed; if it is meant to be public, run scripts/record-abi")
  endif()
endforeach()
