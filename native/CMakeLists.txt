# belay_internal is everything below the C API, and belay_capi is that API. libbelay.so and the JNI library link both.

add_library(belay_options INTERFACE)
target_include_directories(belay_options INTERFACE . "${PROJECT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/include/capi")
target_link_libraries(belay_options INTERFACE belay_fmt belay_cuda_headers Threads::Threads ${CMAKE_DL_LIBS})
target_compile_definitions(belay_options INTERFACE $<$<PLATFORM_ID:Windows>:BELAY_INSIDE>
  $<$<CONFIG:Debug>:XXH_NO_INLINE_HINTS=1>) # What xxHash forces inline cannot be, at -Og.

set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
# Without contraction a definition that host and device share rounds alike on both.
add_compile_options(-ffp-contract=off -ffunction-sections -fdata-sections)
# Nothing reads errno or the floating-point flags, and keeping them would stop loops from being vectorised.
add_compile_options(-fno-math-errno -fno-trapping-math)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/native/system/[a-z]+/[a-z0-9_]+[.]cpp$")
file(GLOB system_sources CONFIGURE_DEPENDS system/${BELAY_SYSTEM}/*.cpp)
list(APPEND sources ${system_sources})
file(GLOB_RECURSE simd_sources CONFIGURE_DEPENDS *.simd.cpp)
file(GLOB capi_sources CONFIGURE_DEPENDS capi/*.cpp)
# What runs once for a module, a file or a message, and never for each call or element.
file(GLOB_RECURSE cold_sources CONFIGURE_DEPENDS
  base/text.cpp core/exchange/*.cpp core/profiling/profiler.cpp core/profiling/report.cpp
  compiler/*.cpp families/*/file_format.cpp families/*/stored_network.cpp
  families/files/load.cpp families/files/npy.cpp families/files/save.cpp families/*/perceptron_file.cpp
  families/*/safetensors/header.cpp user_kernels/checks/*.cpp user_kernels/images/*.cpp
  user_kernels/interpreter/program.cpp user_kernels/ptx/*.cpp)
list(FILTER cold_sources EXCLUDE REGEX "/checks/(bind|proofs/(arithmetic|evaluator|facts|inequalities|proof|sum|walk))[.]cpp$") # These run at launches.
list(REMOVE_ITEM sources ${simd_sources} ${capi_sources} ${cold_sources})

# These configure a header-only library before they include it, or include one that defines many macros.
set_source_files_properties(base/text.cpp core/profiling/nvtx.cpp families/matrices/gemm.simd.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

add_library(belay_internal STATIC ${sources})
target_link_libraries(belay_internal PUBLIC belay_options)

add_library(belay_cold OBJECT ${cold_sources})
target_link_libraries(belay_cold PRIVATE belay_options)
if(NOT BELAY_SANITIZE)
  target_compile_options(belay_cold PRIVATE $<$<CONFIG:Release,RelWithDebInfo>:-O1>)
endif()

foreach(target IN ITEMS belay_internal belay_cold)
  target_link_libraries(${target} PRIVATE belay_boost belay_eigen belay_json belay_utf8proc belay_xxhash belay_warnings)
  target_precompile_headers(${target} PRIVATE ${BELAY_STANDARD_HEADERS})
  belay_unity_by_folder(${target})
endforeach()
target_sources(belay_internal PRIVATE $<TARGET_OBJECTS:belay_cold>)

# embed_files(FUNCTION HEADER ROOT PATTERN...) defines a function that returns the files' texts, named from ROOT.
function(embed_files function header root)
  list(TRANSFORM ARGN PREPEND "${root}/" OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE names CONFIGURE_DEPENDS RELATIVE "${root}" ${patterns})
  list(TRANSFORM names PREPEND "${root}/" OUTPUT_VARIABLE files)
  string(REGEX REPLACE ".*::" "${CMAKE_CURRENT_BINARY_DIR}/" output "${function}.cpp")
  set(script "${PROJECT_SOURCE_DIR}/cmake/EmbedFiles.cmake")
  add_custom_command(OUTPUT "${output}"
    COMMAND "${CMAKE_COMMAND}" "-DFUNCTION=${function}" "-DHEADER=${header}" "-DROOT=${root}" "-DFILES=${names}"
            "-DOUTPUT=${output}" -P "${script}"
    DEPENDS ${files} "${script}" VERBATIM)
  target_sources(belay_cold PRIVATE "${output}")
endfunction()

embed_files(belay::compiler::kernel_sources compiler/kernel_sources.h "${PROJECT_SOURCE_DIR}" kernels/*.h kernels/*.cu)
embed_files(belay::images::device_headers user_kernels/images/standard_headers.h "${PROJECT_SOURCE_DIR}/include/device"
  belay/*.cuh stand_ins/*)
embed_files(belay::checks::helper_sources user_kernels/checks/helper_sources.h
  "${CMAKE_CURRENT_SOURCE_DIR}/user_kernels/checks/helpers" *.ptx)

# See backends/cpu/instruction_set.h. Always optimised: that inlines the standard library's helpers, which would else be shared.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "aarch64")
  set(instruction_sets baseline)
  set(levels armv8-a+crypto) # Highway 1.0 has no Neon without it. None of those instructions is used.
else()
  set(instruction_sets baseline avx2 avx512)
  set(levels x86-64 x86-64-v3 x86-64-v4)
endif()
set(BELAY_INSTRUCTION_SETS ${instruction_sets} PARENT_SCOPE)
foreach(isa level IN ZIP_LISTS instruction_sets levels)
  add_library(belay_${isa} OBJECT ${simd_sources})
  target_compile_options(belay_${isa} PRIVATE $<IF:$<CONFIG:Debug>,-O1,-O3> -march=${level} -fno-sanitize=undefined)
  if(BELAY_SANITIZE)
    # Tracking the scope of each vector would keep it out of registers, and make these files very slow to build.
    target_compile_options(belay_${isa} PRIVATE -O1 -g0 -fno-sanitize-address-use-after-scope -U_GLIBCXX_ASSERTIONS)
  endif()
  target_compile_definitions(belay_${isa} PRIVATE
    BELAY_ISA=${isa} Eigen=belay_eigen_${isa} HWY_COMPILE_ONLY_STATIC HWY_DISABLE_PCLMUL_AES)
  target_link_libraries(belay_${isa} PRIVATE belay_options belay_eigen belay_highway belay_warnings)
  target_sources(belay_internal PRIVATE $<TARGET_OBJECTS:belay_${isa}>)
endforeach()
# g++ 12 warns inside its own AVX-512 intrinsics wherever they are inlined.
if(TARGET belay_avx512)
  target_compile_options(belay_avx512 PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized -Wno-uninitialized>)
endif()

add_library(belay_capi OBJECT ${capi_sources})
target_link_libraries(belay_capi PUBLIC belay_internal PRIVATE belay_utf8proc belay_warnings)
target_precompile_headers(belay_capi REUSE_FROM belay_internal)
belay_unity_by_folder(belay_capi)

add_library(belay SHARED)
target_link_libraries(belay PRIVATE belay_capi)
add_library(belay::belay ALIAS belay)
set_target_properties(belay PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
target_include_directories(belay PUBLIC
  "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include/capi>" "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include/device>")
belay_seal(belay "${CMAKE_CURRENT_SOURCE_DIR}/capi/exports.map")
