# belay_baselines calls NVIDIA's libraries directly, and nothing of Belay.

set(library_folders "${BELAY_CUDA_ROOT}/lib64" "${BELAY_CUDA_ROOT}/lib" "${BELAY_CUDA_ROOT}/targets/x86_64-linux/lib")
set(cuda_libraries)
foreach(name IN ITEMS cudart nvrtc)
  # By its versioned name, since a toolkit made from wheels may have no other.
  find_library(BELAY_BASELINES_${name} NAMES lib${name}.so.13 PATHS ${library_folders} NO_DEFAULT_PATH)
  mark_as_advanced(BELAY_BASELINES_${name})
  if(NOT BELAY_BASELINES_${name})
    message(WARNING "belay_baselines is not built: ${BELAY_CUDA_ROOT} has no lib${name}.so.13")
    add_custom_target(belay_baselines)  # So that scripts/bench goes on, and reports the baselines as skipped.
    return()
  endif()
  list(APPEND cuda_libraries "${BELAY_BASELINES_${name}}")
endforeach()

file(READ support/kernels.cu KERNEL_SOURCE)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS support/kernels.cu)
configure_file(support/kernel_source.h.in generated/kernel_source.h @ONLY)

find_package(Threads REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(belay_baselines ${sources})
target_compile_features(belay_baselines PRIVATE cxx_std_20)
target_include_directories(belay_baselines PRIVATE . "${CMAKE_CURRENT_BINARY_DIR}/generated")
target_link_libraries(belay_baselines PRIVATE
  belay_cuda_headers belay_warnings Threads::Threads ${cuda_libraries} ${CMAKE_DL_LIBS})

# The toolkit it was built with, then the usual one, for when the program is copied to another host. This is written as
# DT_RPATH: NVRTC opens its builtins library by name, and a program's DT_RUNPATH does not apply to that search.
get_filename_component(cuda_library_folder "${BELAY_BASELINES_cudart}" DIRECTORY)
target_link_options(belay_baselines PRIVATE
  "LINKER:--disable-new-dtags" "LINKER:-rpath,${cuda_library_folder}" "LINKER:-rpath,/usr/local/cuda/lib64")
