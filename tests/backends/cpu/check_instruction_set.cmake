# One instruction set's objects hold no code that could run on a processor without it: no function that the linker
# might pick in place of another build's copy, and nothing that runs when the library loads.
#   cmake -DNM=... -DISA=avx2 -DOBJECTS=... -P check_instruction_set.cmake
cmake_minimum_required(VERSION 3.22)

# A mangled name spells each namespace as its length and its name. A template that is given a type from one of these
# namespaces is the build's own too.
string(LENGTH "${ISA}" length)
set(own "(N5belay.*[a-z_]${length}${ISA}|belay_eigen_${ISA})")

if(NOT OBJECTS)
  message(FATAL_ERROR "there are no objects to check")
endif()
foreach(object IN LISTS OBJECTS)
  execute_process(COMMAND "${NM}" --defined-only --format=posix "${object}"
    OUTPUT_VARIABLE table COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCHALL "[^\n]+" symbols "${table}")
  if(NOT table MATCHES "${own}")
    message(SEND_ERROR "${object} defines nothing in a namespace for ${ISA}")
  endif()

  foreach(symbol IN LISTS symbols)
    string(REGEX REPLACE " .*" "" name "${symbol}")
    # Clang's helper is two calls, the same in every build.
    if(symbol MATCHES "^[^ ]+ [TWi] " AND NOT name MATCHES "${own}|^__clang_call_terminate$")
      message(SEND_ERROR "${object} defines ${name}, which another build could share")
    endif()
    # A sanitizer's own initialiser has priority 99.
    if(name MATCHES "^_GLOBAL__(sub_)?I_" AND NOT name MATCHES "_I_00099_")
      message(SEND_ERROR "${object} has a static initialiser")
    endif()
  endforeach()
endforeach()
