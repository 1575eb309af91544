# Finds what the library is built from. Only utf8proc is linked, statically; the rest is used as headers.

find_package(Threads REQUIRED)

function(belay_header_library target header package)
  find_path(${target}_DIR "${header}" PATH_SUFFIXES ${ARGN})
  if(NOT ${target}_DIR)
    message(FATAL_ERROR "Belay needs ${header}: install ${package}, or run scripts/setup")
  endif()
  add_library(${target} INTERFACE)
  target_include_directories(${target} SYSTEM INTERFACE "${${target}_DIR}")
endfunction()

belay_header_library(belay_boost boost/math/special_functions/erf.hpp libboost-dev)
belay_header_library(belay_eigen Eigen/Core libeigen3-dev eigen3)
belay_header_library(belay_highway hwy/highway.h libhwy-dev)
belay_header_library(belay_json nlohmann/json.hpp nlohmann-json3-dev)
belay_header_library(belay_xxhash xxhash.h libxxhash-dev)
belay_header_library(belay_fmt fmt/core.h libfmt-dev)
belay_header_library(belay_utf8proc utf8proc.h libutf8proc-dev)

find_library(BELAY_UTF8PROC_LIBRARY NAMES libutf8proc.a REQUIRED)
target_link_libraries(belay_utf8proc INTERFACE "${BELAY_UTF8PROC_LIBRARY}")

# NVIDIA's libraries are opened at run time, so building needs only their headers.
set(BELAY_CUDA_PATH "" CACHE PATH "A CUDA 12 or 13 toolkit")
find_path(BELAY_CUDA_ROOT include/nvrtc.h NO_CACHE NO_DEFAULT_PATH
  PATHS "${BELAY_CUDA_PATH}" ENV BELAY_CUDA_PATH "${PROJECT_SOURCE_DIR}/.toolchain/cuda" ENV CUDA_HOME /usr/local/cuda /usr)
if(NOT BELAY_CUDA_ROOT)
  message(FATAL_ERROR "Belay needs CUDA's headers: set BELAY_CUDA_PATH to a toolkit, or run scripts/setup")
endif()
string(REGEX REPLACE "/$" "" BELAY_CUDA_ROOT "${BELAY_CUDA_ROOT}")
add_library(belay_cuda_headers INTERFACE)
target_include_directories(belay_cuda_headers SYSTEM INTERFACE "${BELAY_CUDA_ROOT}/include")
