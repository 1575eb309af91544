# The fake libraries have a folder to themselves, so that nothing finds them by accident.
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/fake-cuda")

# These are slow to optimise, and spend their time in memcpy.
add_compile_options(-Og)

# The state that they and the tests share. No real library has this name, so the loader path cannot replace it.
add_library(belay_fake_gpu SHARED cards.cpp control.cpp machine.cpp memory.cpp schedule.cpp)
target_include_directories(belay_fake_gpu PUBLIC ../../..)
target_link_libraries(belay_fake_gpu PUBLIC belay_cuda_headers PRIVATE belay_warnings Threads::Threads)

# Builds a library with that file name, as a part of belay_fake_libraries.
add_custom_target(belay_fake_libraries)
function(add_fake_library target file)
  add_library(${target} SHARED ${ARGN})
  target_include_directories(${target} PRIVATE "${PROJECT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/native")
  target_link_libraries(${target} PRIVATE belay_fake_gpu belay_warnings)
  set_target_properties(${target} PROPERTIES PREFIX "" OUTPUT_NAME ${file} SUFFIX "" DEFINE_SYMBOL "")
  add_dependencies(belay_fake_libraries ${target})
endfunction()

if(WIN32)
  include(Windows.cmake)
  return()
endif()

add_fake_library(belay_fake_cuda libcuda.so.1 cuda.cpp modules.cpp stand_ins.cpp)
target_link_libraries(belay_fake_cuda PRIVATE belay_internal)
target_link_options(belay_fake_cuda PRIVATE LINKER:--gc-sections,--exclude-libs=ALL)

add_fake_library(belay_fake_old_cuda libcuda.so.1 empty.cpp)
set_target_properties(belay_fake_old_cuda PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/old-driver")

# Belay wants the cuBLAS whose version is that of the real NVRTC it finds.
foreach(version IN ITEMS 12 13)
  add_fake_library(belay_fake_cublas_${version} libcublas.so.${version} cublas.cpp)
  add_fake_library(belay_fake_cublas_lt_${version} libcublasLt.so.${version} empty.cpp)
endforeach()
if(NOT CMAKE_CROSSCOMPILING)
  set_source_files_properties(cublas.cpp PROPERTIES COMPILE_OPTIONS -O3)
endif()

# Each of these has a real library's file name, but not its SONAME, which it names as its dependency. An empty library
# supplies that name to the linker; the loader path supplies the real one.
add_library(belay_fake_compilers OBJECT compilers.cpp)
set_target_properties(belay_fake_compilers PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(belay_fake_compilers PRIVATE ../../.. "${PROJECT_SOURCE_DIR}/native")
target_link_libraries(belay_fake_compilers PRIVATE belay_cuda_headers belay_warnings)
foreach(name IN ITEMS nvrtc nvJitLink)
  foreach(version IN ITEMS 12 13)
    set(target belay_fake_${name}_${version})
    add_fake_library(${target}_name lib${name}.so.${version} empty.cpp)
    set_target_properties(${target}_name PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
    add_library(${target} MODULE $<TARGET_OBJECTS:belay_fake_compilers>)
    target_link_libraries(${target} PRIVATE ${target}_name ${CMAKE_DL_LIBS})
    target_link_options(${target} PRIVATE LINKER:--no-as-needed)
    set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name} SUFFIX .so.${version} SKIP_BUILD_RPATH ON
      LIBRARY_OUTPUT_DIRECTORY "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/compilers")
    add_dependencies(belay_fake_libraries ${target})
  endforeach()
endforeach()
