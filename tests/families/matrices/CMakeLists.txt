# The conformance suite for expressions, reductions and the other matrix operations, through the C API alone.
file(GLOB sources CONFIGURE_DEPENDS *.cpp ../expressions/*.cpp ../vectors/*.cpp)
add_executable(belay_matrix_tests ${sources})
target_link_libraries(belay_matrix_tests PRIVATE belay_test_support belay_function_reference belay_warnings)

# Optimising long test bodies further only slows the build. The references round each operation by itself.
target_compile_options(belay_matrix_tests PRIVATE -Og -ffp-contract=off)

# add_matrix_run(NAME FILTER [VARIABLE=VALUE...]) is as add_conformance_run, for this program.
function(add_matrix_run name filter)
  add_test(NAME matrices.${name} COMMAND belay_matrix_tests --gtest_brief=1 "--gtest_filter=${filter}")
  set_tests_properties(matrices.${name} PROPERTIES SKIP_RETURN_CODE 77 ENVIRONMENT "${ARGN}")
endfunction()

add_matrix_run(cpu "*/cpu")
add_matrix_run(cpu.baseline "*/cpu-Rearrange*" BELAY_CPU_ISA=baseline)
add_matrix_run(cpu.avx2 "*/cpu-Rearrange*" BELAY_CPU_ISA=avx2)
add_matrix_run(cpu.unpooled "*/cpu-Function*" BELAY_MEMORY_POOL=0)
add_matrix_run(gpu "*/cuda_*")
