# Compiling and inspecting users' modules, below the C API. It needs the toolkit but no GPU.

# The scripts add these to their toolkit only when the tests are built, which may be after CMake has run.
foreach(tool IN ITEMS ptxas fatbinary)
  find_program(${tool} ${tool} HINTS "${BELAY_CUDA_ROOT}/bin" NO_CACHE)
  if(NOT ${tool})
    set(${tool} "${BELAY_CUDA_ROOT}/bin/${tool}")
  endif()
endforeach()

# The binary formats are NVIDIA's, so NVIDIA's tools write the examples.
set(ptx "${CMAKE_CURRENT_SOURCE_DIR}/fixture.ptx")
set(with_ptx "--image3=kind=ptx,sm=80,file=${ptx}")
set(with_cubins --image3=kind=elf,sm=80,file=sm_80.cubin --image3=kind=elf,sm=90,file=sm_90.cubin)
set(fixtures sm_80.cubin sm_90.cubin unlinked.cubin
  usual.fatbin both.fatbin cubins.fatbin compressed_ptx.fatbin compressed_cubins.fatbin)
add_custom_command(OUTPUT ${fixtures}
  COMMAND "${ptxas}" -arch=sm_80 "${ptx}" -o sm_80.cubin
  COMMAND "${ptxas}" -arch=sm_90 "${ptx}" -o sm_90.cubin
  COMMAND "${ptxas}" -arch=sm_90 --compile-only "${ptx}" -o unlinked.cubin
  COMMAND "${fatbinary}" --create=usual.fatbin -64 ${with_cubins} "${with_ptx}"
  COMMAND "${fatbinary}" --create=both.fatbin -64 --compress=false ${with_cubins} "${with_ptx}"
  COMMAND "${fatbinary}" --create=cubins.fatbin -64 --compress=false ${with_cubins}
  COMMAND "${fatbinary}" --create=compressed_ptx.fatbin -64 --compress-all "${with_ptx}"
  COMMAND "${fatbinary}" --create=compressed_cubins.fatbin -64 --compress-all ${with_cubins}
  DEPENDS "${ptx}" COMMENT "Making the test cubins and fatbins" VERBATIM)
add_custom_target(belay_module_fixtures DEPENDS ${fixtures})

belay_add_test_program(belay_module_tests SOURCES *.cpp LIBRARIES belay_internal GTest::gtest_main)
add_dependencies(belay_module_tests belay_module_fixtures)
target_compile_definitions(belay_module_tests PRIVATE "BELAY_FIXTURES=\"${CMAKE_CURRENT_BINARY_DIR}\"")

# It reads files of this checkout, so it stays out of bin/ and hence out of a bundle.
set_target_properties(belay_module_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

belay_add_run(modules belay_module_tests "*" "BELAY_CUDA_PATH=${BELAY_CUDA_ROOT}")
