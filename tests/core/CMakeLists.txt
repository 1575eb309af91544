# One suite for every back end, through the C API alone.
file(GLOB sources CONFIGURE_DEPENDS
  *_test.cpp ../backends/*_test.cpp ../capi/*_test.cpp ../reference/*_test.cpp ../user_kernels/launches/*_test.cpp)
list(FILTER sources EXCLUDE REGEX "_unit_test.cpp$")
add_executable(belay_tests ${sources})
target_link_libraries(belay_tests PRIVATE belay_test_support belay_warnings)

# Test bodies are long and hold no hot loop, so optimising them further only slows the build.
target_compile_options(belay_tests PRIVATE -O1)

# add_conformance_run(NAME FILTER [VARIABLE=VALUE...]) runs many tests in one process, so that a device starts, and its
# code is loaded, once. ctest shows a run as skipped when all its tests were.
function(add_conformance_run name filter)
  add_test(NAME conformance.${name} COMMAND belay_tests --gtest_brief=1 "--gtest_filter=${filter}")
  set_tests_properties(conformance.${name} PROPERTIES SKIP_RETURN_CODE 77 ENVIRONMENT "${ARGN}")
endfunction()

# Tests that are slow for the sake of size alone, and so run only once.
set(large "HugeArray*")

add_conformance_run(host "-*/*")
add_conformance_run(cpu "*/cpu-${large}")
add_conformance_run(cpu.huge "${large}/cpu")
add_conformance_run(cpu.unpooled "*/cpu-${large}" BELAY_MEMORY_POOL=0)
add_conformance_run(gpu "*/cuda_*")
