# The fake libraries that a simulated card needs, for CUDA 13 on Windows.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}")
set_target_properties(belay_fake_gpu PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")

add_fake_library(belay_fake_cuda nvcuda.dll cuda.cpp modules.cpp stand_ins.cpp)
target_link_libraries(belay_fake_cuda PRIVATE belay_internal)
target_link_options(belay_fake_cuda PRIVATE LINKER:--gc-sections,--exclude-libs=ALL)
add_fake_library(belay_fake_cublas cublas64_13.dll cublas.cpp)
add_fake_library(belay_fake_cublas_lt cublasLt64_13.dll empty.cpp)

# Stands in for NAME.dll. It forwards the functions of a table in native/compiler, but for those that compilers.cpp
# defines, to real-NAME.dll, which must be on the path.
function(add_fake_compiler name table prefix suffix)
  file(READ compilers.cpp own_code)
  file(READ "${PROJECT_SOURCE_DIR}/native/compiler/${table}" table_code)
  string(REGEX MATCHALL " nv[A-Za-z]+[)]" functions "${table_code}")
  set(exports "")
  foreach(function IN LISTS functions)
    string(REGEX REPLACE "[ )]" "" function "${function}")
    set(symbol ${prefix}${function}${suffix})
    if(own_code MATCHES " ${prefix}${function}[(_]")
      string(APPEND exports "${symbol}\n")
    else()
      string(APPEND exports "${symbol} = \"real-${name}.${symbol}\"\n")
    endif()
  endforeach()
  file(CONFIGURE OUTPUT ${name}.def CONTENT "EXPORTS\n${exports}")
  add_fake_library(belay_fake_${name} ${name}.dll compilers.cpp "${CMAKE_CURRENT_BINARY_DIR}/${name}.def")
  target_compile_definitions(belay_fake_${name} PRIVATE "BELAY_REAL_LIBRARY=\"real-${name}.dll\"")
  set_target_properties(belay_fake_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/compilers")
endfunction()

add_fake_compiler(nvrtc64_130_0 nvrtc.h "" "")
add_fake_compiler(nvJitLink_130_0 nvjitlink.h __ _13_0)
