# Sets BELAY_CUDA_ROOT and makes the target belay_cuda_headers. NVIDIA's libraries are opened at run time, so building
# needs only their headers.

set(BELAY_CUDA_PATH "" CACHE PATH "A CUDA 12 or 13 toolkit")
option(BELAY_FETCH_CUDA_HEADERS "Fetch CUDA's headers with pip if no toolkit is found" ON)

# Takes the headers out of the pinned wheels. They are renamed into place, so an interrupted fetch leaves nothing.
function(belay_fetch_cuda_headers folder)
  message(STATUS "Belay found no CUDA toolkit, and is fetching the headers (a 137 MB download, once)")
  find_package(Python3 QUIET COMPONENTS Interpreter)
  set(work "${folder}.partial")
  set(requirements "${PROJECT_SOURCE_DIR}/scripts/requirements")
  if(CMAKE_HOST_SYSTEM_PROCESSOR STREQUAL "aarch64")
    string(APPEND requirements /linux-aarch64)
  endif()
  file(REMOVE_RECURSE "${work}")
  execute_process(
    COMMAND "${Python3_EXECUTABLE}" -m pip download --quiet --disable-pip-version-check --no-deps --only-binary :all:
            --require-hashes --requirement "${requirements}/cuda.txt" --dest "${work}"
    RESULT_VARIABLE status)
  if(NOT status EQUAL 0)
    message(FATAL_ERROR "Belay could not fetch CUDA's headers, which takes Python 3 with pip (python3-pip) and a "
                        "network. Try again, or set BELAY_CUDA_PATH to a CUDA 12 or 13 toolkit.")
  endif()

  file(GLOB wheels "${work}/*.whl")
  foreach(wheel IN LISTS wheels)
    file(ARCHIVE_EXTRACT INPUT "${wheel}" DESTINATION "${work}" PATTERNS "nvidia/cu13/include/*")
  endforeach()
  file(RENAME "${work}/nvidia/cu13" "${folder}")
  file(REMOVE_RECURSE "${work}")
endfunction()

set(fetched_headers "${PROJECT_BINARY_DIR}/cuda-headers")
find_path(BELAY_CUDA_ROOT include/nvrtc.h NO_CACHE NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH
  PATHS "${BELAY_CUDA_PATH}" ENV BELAY_CUDA_PATH "${PROJECT_SOURCE_DIR}/.toolchain/cuda" ENV CUDA_HOME /usr/local/cuda
        /opt/cuda /usr "${fetched_headers}")
if(NOT BELAY_CUDA_ROOT)
  if(NOT BELAY_FETCH_CUDA_HEADERS)
    message(FATAL_ERROR "Belay needs CUDA's headers: set BELAY_CUDA_PATH to a toolkit, or BELAY_FETCH_CUDA_HEADERS=ON")
  endif()
  belay_fetch_cuda_headers("${fetched_headers}")
  set(BELAY_CUDA_ROOT "${fetched_headers}")
endif()
string(REGEX REPLACE "/$" "" BELAY_CUDA_ROOT "${BELAY_CUDA_ROOT}")

add_library(belay_cuda_headers INTERFACE)
target_include_directories(belay_cuda_headers SYSTEM INTERFACE "${BELAY_CUDA_ROOT}/include")
