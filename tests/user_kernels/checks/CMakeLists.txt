# The PTX parser and the bounds checks, below the C API. It needs the toolkit but no GPU.
add_executable(belay_checks_tests
  ../../fuzz/ptx_fuzzer.cpp
  ../ptx/parser_test.cpp
  assembly_test.cpp
  launch_test.cpp
  mutation_test.cpp
  plan_test.cpp
  support.cpp)
target_include_directories(belay_checks_tests PRIVATE ../..)
target_link_libraries(belay_checks_tests PRIVATE belay_internal belay_warnings GTest::gtest_main)
target_compile_definitions(belay_checks_tests PRIVATE
  "BELAY_SOURCE_ROOT=\"${PROJECT_SOURCE_DIR}\"" "BELAY_CUDA_ROOT=\"${BELAY_CUDA_ROOT}\"")
target_compile_options(belay_checks_tests PRIVATE -O0)  # the time goes to NVRTC and the assembler

# It reads files of this checkout, so it stays out of bin/ and hence out of a bundle.
set_target_properties(belay_checks_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

add_test(NAME checks COMMAND belay_checks_tests --gtest_brief=1)
set_tests_properties(checks PROPERTIES ENVIRONMENT "BELAY_CUDA_PATH=${BELAY_CUDA_ROOT}")
