# Finds what the library is built from. Only utf8proc is linked, statically; the rest is used as headers.

find_package(Threads REQUIRED)

function(belay_header_library target header package)
  find_path(${target}_DIR "${header}" PATH_SUFFIXES ${ARGN})
  if(NOT ${target}_DIR)
    set(missing_packages "${missing_packages} ${package}" PARENT_SCOPE)
  endif()
  add_library(${target} INTERFACE)
  target_include_directories(${target} SYSTEM INTERFACE "${${target}_DIR}")
endfunction()

set(missing_packages "")
belay_header_library(belay_boost boost/math/special_functions/erf.hpp libboost-dev)
belay_header_library(belay_eigen Eigen/Core libeigen3-dev eigen3)
belay_header_library(belay_highway hwy/highway.h libhwy-dev)
belay_header_library(belay_json nlohmann/json.hpp nlohmann-json3-dev)
belay_header_library(belay_xxhash xxhash.h libxxhash-dev)
belay_header_library(belay_fmt fmt/core.h libfmt-dev)
belay_header_library(belay_utf8proc utf8proc.h libutf8proc-dev)
if(missing_packages)
  message(FATAL_ERROR "Belay needs libraries that are missing. On Debian or Ubuntu:\n  apt-get install${missing_packages}")
endif()

find_library(BELAY_UTF8PROC_LIBRARY NAMES libutf8proc.a REQUIRED)
target_link_libraries(belay_utf8proc INTERFACE "${BELAY_UTF8PROC_LIBRARY}")

include("${CMAKE_CURRENT_LIST_DIR}/CudaHeaders.cmake")
