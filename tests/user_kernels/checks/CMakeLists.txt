# The PTX parser and the bounds checks, below the C API. It needs the toolkit but no GPU.
belay_add_test_program(belay_checks_tests
  SOURCES *.cpp ../ptx/*.cpp ../../fuzz/ptx_fuzzer.cpp
  LIBRARIES belay_internal GTest::gtest_main)
target_compile_definitions(belay_checks_tests PRIVATE
  "BELAY_SOURCE_ROOT=\"${PROJECT_SOURCE_DIR}\"" "BELAY_CUDA_ROOT=\"${BELAY_CUDA_ROOT}\"")

# It reads files of this checkout, so it stays out of bin/ and hence out of a bundle.
set_target_properties(belay_checks_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

belay_add_run(checks belay_checks_tests "*" "BELAY_CUDA_PATH=${BELAY_CUDA_ROOT}")
