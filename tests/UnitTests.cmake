# Parts below the C API that it cannot reach, or cannot reach without a GPU.
file(GLOB_RECURSE unit_tests CONFIGURE_DEPENDS *_unit_test.cpp)
belay_add_test_program(belay_unit_tests
  SOURCES ${unit_tests} base/*.cpp system/*.cpp
  LIBRARIES belay_internal belay_test_process
  WITH_UNIT_TESTS)

belay_add_run(unit.parts belay_unit_tests "-BuiltInKernels*")
belay_add_run(unit.built_in_kernels belay_unit_tests "BuiltInKernels*")

foreach(isa IN LISTS BELAY_INSTRUCTION_SETS)
  add_test(NAME unit.instruction_set.${isa}
    COMMAND "${CMAKE_COMMAND}" "-DNM=${CMAKE_NM}" -DISA=${isa} "-DOBJECTS=$<TARGET_OBJECTS:belay_${isa}>"
            -P "${CMAKE_CURRENT_SOURCE_DIR}/backends/cpu/check_instruction_set.cmake")
endforeach()
