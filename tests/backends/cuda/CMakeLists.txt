# Belay's CUDA code through the C API: on a fake driver, and on a real GPU that faults.
add_subdirectory(fake)

# An object library, since linking it is what prepares a program's environment.
add_library(belay_test_process OBJECT process.cpp)
target_compile_definitions(belay_test_process PRIVATE "BELAY_CUDA_ROOT=\"${BELAY_CUDA_ROOT}\"")
target_link_libraries(belay_test_process PUBLIC belay_test_support PRIVATE belay_test_options)
target_precompile_headers(belay_test_process REUSE_FROM belay_test_headers)

belay_add_test_program(belay_driver_tests
  SOURCES *_test.cpp fixture.cpp EXCEPT exhaustion_test.cpp real_fault_test.cpp real_precision_test.cpp
  LIBRARIES belay_fake_gpu belay_test_process ${CMAKE_DL_LIBS})
add_dependencies(belay_driver_tests belay_fake_libraries)

# Belay once more, with an operator new that fails on request. The tests' and the fake's own are left alone.
add_library(belay_scarce SHARED scarce_memory.cpp)
target_include_directories(belay_scarce PUBLIC ../..)
target_link_libraries(belay_scarce PRIVATE belay_capi belay_warnings)
target_link_options(belay_scarce PRIVATE
  LINKER:--wrap=_Znwm,--wrap=_Znam,--wrap=_ZnwmSt11align_val_t,--wrap=_ZnamSt11align_val_t)
belay_seal(belay_scarce "${PROJECT_SOURCE_DIR}/native/capi/exports.map")

# belay_scarce is linked ahead of libbelay, and so answers in its place.
belay_add_test_program(belay_exhaustion_tests
  SOURCES exhaustion_test.cpp fixture.cpp
  LIBRARIES belay_scarce belay_fake_gpu belay_test_process)
add_dependencies(belay_exhaustion_tests belay_fake_libraries)

belay_add_test_program(belay_fault_tests
  SOURCES real_fault_test.cpp
  LIBRARIES belay_cuda_headers belay_test_process ${CMAKE_DL_LIBS})

belay_add_test_program(belay_precision_tests SOURCES real_precision_test.cpp LIBRARIES belay_test_process)

belay_add_run(driver.fake belay_driver_tests "*")
belay_add_run(exhaustion.cpu belay_exhaustion_tests "*OnTheCpu*")
belay_add_run(exhaustion.fake belay_exhaustion_tests "-*OnTheCpu*")
belay_add_run(driver.real_precision belay_precision_tests "*")
belay_add_run(driver.real_fault belay_fault_tests "*")
set_tests_properties(driver.real_fault PROPERTIES RUN_SERIAL ON)
