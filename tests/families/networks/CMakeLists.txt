# The conformance suite for gated networks, populations, perceptrons and their files, through the C API alone.
add_executable(belay_network_tests
  ../matrices/helpers.cpp
  file_test.cpp
  helpers.cpp
  mlp_test.cpp
  mutation_test.cpp
  network_test.cpp
  population_test.cpp
  saving_test.cpp
  sequence_test.cpp)
target_link_libraries(belay_network_tests PRIVATE belay_test_support belay_warnings)

# Optimising long test bodies further only slows the build.
target_compile_options(belay_network_tests PRIVATE -Og)

# add_network_run(NAME FILTER [VARIABLE=VALUE...]) is as add_conformance_run, for this program.
function(add_network_run name filter)
  add_test(NAME networks.${name} COMMAND belay_network_tests --gtest_brief=1 "--gtest_filter=${filter}")
  set_tests_properties(networks.${name} PROPERTIES SKIP_RETURN_CODE 77 ENVIRONMENT "${ARGN}")
endfunction()

# The suites whose code depends on the instruction set.
set(computing "Network*/cpu:Population*/cpu:Sequence*/cpu:Mlp*/cpu")
# Tests that are slow for the sake of size alone, and so run only once.
set(large "*Thousands*")

add_network_run(host "-*/*")
add_network_run(cpu "*/cpu")
add_network_run(cpu.baseline "${computing}-${large}" BELAY_CPU_ISA=baseline)
add_network_run(cpu.avx2 "${computing}-${large}" BELAY_CPU_ISA=avx2)
add_network_run(cpu.unpooled "*/cpu-${large}" BELAY_MEMORY_POOL=0)
add_network_run(gpu "*/cuda_*")
