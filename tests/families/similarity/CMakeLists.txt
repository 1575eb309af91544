# The conformance suite for string sets, metrics, matching and joins, through the C API alone.
add_executable(belay_similarity_tests
  anatomy_test.cpp
  group_test.cpp
  join_test.cpp
  match_test.cpp
  normalization_test.cpp
  one_to_one_test.cpp
  reference_test.cpp
  scale_test.cpp
  search_test.cpp
  similarity_test.cpp
  string_set_test.cpp
  string_shape_test.cpp
  variant_test.cpp)
target_link_libraries(belay_similarity_tests PRIVATE belay_test_support belay_warnings)

# Optimising long test bodies further only slows the build.
target_compile_options(belay_similarity_tests PRIVATE -Og)

# add_similarity_run(NAME FILTER [VARIABLE=VALUE...]) is as add_conformance_run, for this program.
function(add_similarity_run name filter)
  add_test(NAME similarity.${name} COMMAND belay_similarity_tests --gtest_brief=1 "--gtest_filter=${filter}")
  set_tests_properties(similarity.${name} PROPERTIES SKIP_RETURN_CODE 77 ENVIRONMENT "${ARGN}")
endfunction()

# The suites whose code depends on the instruction set.
set(computing "Variant*/cpu:StringLength*/cpu:StringCount*/cpu:Pruning*/cpu:Group*/cpu-*ThreeToFive*")

add_similarity_run(host "-*/*")
add_similarity_run(cpu "*/cpu-Scale*:Anatomy*")
add_similarity_run(cpu.scale "Scale*/cpu")
add_similarity_run(cpu.baseline "${computing}" BELAY_CPU_ISA=baseline)
add_similarity_run(cpu.avx2 "${computing}" BELAY_CPU_ISA=avx2)
add_similarity_run(cpu.unpooled "*/cpu-Scale*:Anatomy*:StringAlphabet*:*ThreeToFive*" BELAY_MEMORY_POOL=0)
add_similarity_run(gpu "*/cuda_*-Variant*:Anatomy*")
add_similarity_run(gpu.variants "Variant*/cuda_*")
add_similarity_run(real_data "Anatomy*")
