# The library loads on a host that has nothing but glibc 2.34: no CUDA, and no libstdc++.
#   cmake -DREADELF=... -DLIBRARY=... [-DSONAME=...] [-DSANITIZED=1] -P check_dependencies.cmake
cmake_minimum_required(VERSION 3.22)

set(ENV{LC_ALL} C)
execute_process(COMMAND "${READELF}" --dynamic "${LIBRARY}" OUTPUT_VARIABLE section COMMAND_ERROR_IS_FATAL ANY)

if(SONAME AND NOT section MATCHES "soname: \\[${SONAME}\\]")
  message(SEND_ERROR "the soname is not ${SONAME}")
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

# Later releases of glibc rename such common functions as strtol, so only an older system can build for 2.34.
set(oldest_host 2.34)
set(newest_builder 2.37)
execute_process(COMMAND getconf GNU_LIBC_VERSION OUTPUT_VARIABLE builder COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCH "[0-9.]+" builder "${builder}")
if(SANITIZED OR builder VERSION_GREATER newest_builder)
  message(STATUS "Not checking for glibc ${oldest_host}: that takes a plain build on glibc ${newest_builder} or older")
  return()
endif()

execute_process(COMMAND "${READELF}" --dyn-syms --wide "${LIBRARY}" OUTPUT_VARIABLE table COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "[A-Za-z0-9_]+@GLIBC_[A-Z0-9_.]+" imports "${table}")
if(NOT imports)
  message(FATAL_ERROR "found no symbol of glibc's in:\n${table}")
endif()
foreach(import IN LISTS imports)
  string(REGEX REPLACE ".*@GLIBC_" "" version "${import}")
  if(NOT version MATCHES "^[0-9.]+$" OR version VERSION_GREATER oldest_host)
    message(SEND_ERROR "${import} is not in glibc ${oldest_host}; avoid it, or see native/system/linux/old_glibc.c")
  endif()
endforeach()
