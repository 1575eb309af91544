# Parts below the C API that it cannot reach, or cannot reach without a GPU.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *_unit_test.cpp)
add_executable(belay_unit_tests ${sources})
target_link_libraries(belay_unit_tests PRIVATE belay_internal belay_test_process belay_warnings)
target_compile_options(belay_unit_tests PRIVATE -O1)

add_test(NAME unit.parts COMMAND belay_unit_tests --gtest_brief=1 --gtest_filter=-BuiltInKernels*)
add_test(NAME unit.built_in_kernels COMMAND belay_unit_tests --gtest_brief=1 --gtest_filter=BuiltInKernels*)

foreach(isa IN ITEMS baseline avx2 avx512)
  add_test(NAME unit.instruction_set.${isa}
    COMMAND "${CMAKE_COMMAND}" "-DNM=${CMAKE_NM}" -DISA=${isa} "-DOBJECTS=$<TARGET_OBJECTS:belay_${isa}>"
            -P "${CMAKE_CURRENT_SOURCE_DIR}/backends/cpu/check_instruction_set.cmake")
endforeach()
