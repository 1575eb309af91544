# One suite for every back end, through the C API alone.
add_executable(belay_tests
  argument_test.cpp
  buffer_test.cpp
  context_test.cpp
  device_list_test.cpp
  error_test.cpp
  event_test.cpp
  handle_test.cpp
  huge_array_test.cpp
  kernel_test.cpp
  lifetime_test.cpp
  matmul_test.cpp
  matrix_test.cpp
  memory_test.cpp
  mistake_test.cpp
  ordering_test.cpp
  reference_test.cpp
  thread_test.cpp
  transfer_test.cpp)
target_link_libraries(belay_tests PRIVATE belay_test_support belay_warnings)

# Test bodies are long and hold no hot loop, so optimising them further only slows the build.
target_compile_options(belay_tests PRIVATE -O1)

# add_conformance_run(NAME FILTER [VARIABLE=VALUE...]) runs many tests in one process, so that a device starts, and its
# code is loaded, once. ctest shows a run as skipped when all its tests were.
function(add_conformance_run name filter)
  add_test(NAME conformance.${name} COMMAND belay_tests --gtest_brief=1 "--gtest_filter=${filter}")
  set_tests_properties(conformance.${name} PROPERTIES SKIP_RETURN_CODE 77 ENVIRONMENT "${ARGN}")
endfunction()

# The suites whose code depends on the instruction set.
set(computing "Matmul*/cpu")
# Tests that are slow for the sake of size alone, and so run only once.
set(large "HugeArray*")

add_conformance_run(host "-*/*")
add_conformance_run(cpu "*/cpu-${large}")
add_conformance_run(cpu.huge "${large}/cpu")
add_conformance_run(cpu.baseline "${computing}-${large}" BELAY_CPU_ISA=baseline)
add_conformance_run(cpu.avx2 "${computing}-${large}" BELAY_CPU_ISA=avx2)
add_conformance_run(cpu.unpooled "*/cpu-${large}" BELAY_MEMORY_POOL=0)
add_conformance_run(gpu "*/cuda_*")
