# The fake libraries have a folder to themselves, so that nothing finds them by accident.
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/fake-cuda")

# These are slow to optimise, and spend their time in memcpy.
add_compile_options(-Og)

# The state that they and the tests share. No real library has this name, so the loader path cannot replace it.
add_library(belay_fake_gpu SHARED control.cpp machine.cpp memory.cpp schedule.cpp)
target_include_directories(belay_fake_gpu PUBLIC ../../..)
target_link_libraries(belay_fake_gpu PUBLIC belay_cuda_headers PRIVATE belay_warnings Threads::Threads)

# Builds lib<name>.so.<version>, as a part of belay_fake_libraries.
add_custom_target(belay_fake_libraries)
function(add_fake_library target name version)
  add_library(${target} SHARED ${ARGN})
  target_include_directories(${target} PRIVATE "${PROJECT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/native")
  target_link_libraries(${target} PRIVATE belay_fake_gpu belay_warnings)
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name} SUFFIX .so.${version} DEFINE_SYMBOL "")
  add_dependencies(belay_fake_libraries ${target})
endfunction()

add_fake_library(belay_fake_cuda cuda 1 cuda.cpp kernels.cpp)

add_fake_library(belay_fake_old_cuda cuda 1 empty.cpp)
set_target_properties(belay_fake_old_cuda PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/old-driver")

# Belay wants the cuBLAS whose version is that of the real NVRTC it finds.
foreach(version IN ITEMS 12 13)
  add_fake_library(belay_fake_cublas_${version} cublas ${version} cublas.cpp)
  add_fake_library(belay_fake_cublas_lt_${version} cublasLt ${version} empty.cpp)
endforeach()
