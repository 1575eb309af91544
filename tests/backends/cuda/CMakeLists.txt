# Belay's CUDA code through the C API: on a fake driver, and on a real GPU that faults.
add_subdirectory(fake)

# An object library, since linking it is what prepares a program's environment.
add_library(belay_test_process OBJECT process.cpp)
target_compile_definitions(belay_test_process PRIVATE "BELAY_CUDA_ROOT=\"${BELAY_CUDA_ROOT}\"")
target_link_libraries(belay_test_process PUBLIC belay_test_support PRIVATE belay_warnings)

add_executable(belay_driver_tests
  device_list_test.cpp
  device_loss_test.cpp
  failure_test.cpp
  fake_test.cpp
  fixture.cpp
  ordering_test.cpp
  population_test.cpp
  resource_test.cpp
  similarity_test.cpp)
target_link_libraries(belay_driver_tests PRIVATE belay_fake_gpu belay_test_process belay_warnings ${CMAKE_DL_LIBS})
add_dependencies(belay_driver_tests belay_fake_libraries)

# Belay once more, with an operator new that fails on request. The tests' and the fake's own are left alone.
add_library(belay_scarce SHARED scarce_memory.cpp)
target_include_directories(belay_scarce PUBLIC ../..)
target_link_libraries(belay_scarce PRIVATE belay_capi belay_warnings)
target_link_options(belay_scarce PRIVATE
  LINKER:--wrap=_Znwm,--wrap=_Znam,--wrap=_ZnwmSt11align_val_t,--wrap=_ZnamSt11align_val_t)
belay_seal(belay_scarce "${PROJECT_SOURCE_DIR}/native/capi/exports.map")

# belay_scarce is linked ahead of libbelay, and so answers in its place.
add_executable(belay_exhaustion_tests exhaustion_test.cpp fixture.cpp)
target_link_libraries(belay_exhaustion_tests PRIVATE belay_scarce belay_fake_gpu belay_test_process belay_warnings)
add_dependencies(belay_exhaustion_tests belay_fake_libraries)

add_executable(belay_fault_tests real_fault_test.cpp)
target_link_libraries(belay_fault_tests PRIVATE belay_cuda_headers belay_test_process belay_warnings ${CMAKE_DL_LIBS})

foreach(target IN ITEMS belay_test_process belay_driver_tests belay_exhaustion_tests belay_fault_tests)
  target_compile_options(${target} PRIVATE -O1)
endforeach()

add_test(NAME driver.fake COMMAND belay_driver_tests --gtest_brief=1)
add_test(NAME exhaustion.cpu COMMAND belay_exhaustion_tests --gtest_brief=1 --gtest_filter=*OnTheCpu*)
add_test(NAME exhaustion.fake COMMAND belay_exhaustion_tests --gtest_brief=1 --gtest_filter=-*OnTheCpu*)
add_test(NAME driver.real_fault COMMAND belay_fault_tests)
set_tests_properties(driver.real_fault PROPERTIES SKIP_RETURN_CODE 77 RUN_SERIAL ON)
