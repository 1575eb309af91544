# The library is libbelay.so.1, and loads on a host that has nothing but the C library: no CUDA, and no libstdc++.
#   cmake -DREADELF=... -DLIBRARY=... -DSANITIZED=0|1 -P check_dependencies.cmake
cmake_minimum_required(VERSION 3.22)

set(ENV{LC_ALL} C)
execute_process(COMMAND "${READELF}" --dynamic "${LIBRARY}" OUTPUT_VARIABLE section COMMAND_ERROR_IS_FATAL ANY)

if(NOT section MATCHES "soname: \\[libbelay\\.so\\.1\\]")
  message(SEND_ERROR "the soname is not libbelay.so.1")
endif()

string(REGEX MATCHALL "Shared library: \\[[^]]+\\]" needed "${section}")
list(TRANSFORM needed REPLACE ".*\\[(.*)\\]" "\\1")
if(NOT "libc.so.6" IN_LIST needed)
  message(FATAL_ERROR "found no libc.so.6 among the needed libraries:\n${section}")
endif()

list(FILTER needed EXCLUDE REGEX "^(libc|libm|libdl|libpthread|librt|ld-linux[-a-z0-9]*)\\.so")
if(SANITIZED) # a sanitizer must see the C++ runtime as a shared library
  list(FILTER needed EXCLUDE REGEX "^lib(asan|tsan|ubsan|gcc_s|stdc[+][+])\\.so")
endif()
if(needed)
  message(SEND_ERROR "the library needs more than the C library: ${needed}")
endif()
