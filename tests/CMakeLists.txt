find_package(GTest 1.12 CONFIG REQUIRED)
find_package(Threads REQUIRED)

set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

# It is the library that is under test, and checks in GoogleTest's macros would triple the time of the build.
# ThreadSanitizer stays, since it must see how a test's own threads synchronise.
if(BELAY_SANITIZE STREQUAL "address")
  add_compile_options(-fno-sanitize=all)
endif()

add_subdirectory(reference)
add_subdirectory(support)
add_subdirectory(core)
add_subdirectory(families/matrices)
add_subdirectory(families/networks)
add_subdirectory(families/similarity)
add_subdirectory(abi)
add_subdirectory(packages)
add_subdirectory(capi/cpp)
add_subdirectory(backends/cuda)
include(UnitTests.cmake)
add_subdirectory(user_kernels/checks)
add_subdirectory(user_kernels/images)
add_subdirectory(fuzz)

if(BELAY_SANITIZE)
  foreach(target IN ITEMS tests matrix_tests network_tests similarity_tests driver_tests exhaustion_tests unit_tests)
    target_compile_options(belay_${target} PRIVATE -O0 -g0) # The sanitizers' builds are paid for on every change.
  endforeach()
endif()

# ThreadSanitizer slows arithmetic about a hundredfold, so it has runs of its own: the tests that use several threads.
if(BELAY_SANITIZE STREQUAL "thread")
  function(add_threaded_run name program filter)
    add_test(NAME threads.${name} COMMAND ${program} --gtest_brief=1 "--gtest_filter=${filter}")
  endfunction()
  add_threaded_run(core belay_tests "*Thread*/cpu:Lifetime*/cpu:Ordering*/cpu:Event*/cpu:Handle*/cpu:Memory*/cpu")
  add_threaded_run(matrices belay_matrix_tests "*Thread*/cpu")
  add_threaded_run(networks belay_network_tests "*Thread*/cpu")
  add_threaded_run(similarity belay_similarity_tests "Search*/cpu:*Thread*/cpu")
  add_threaded_run(driver belay_driver_tests "*Thread*")
  add_threaded_run(parts belay_unit_tests "-BuiltInKernels*")
  add_threaded_run(calls belay_call_fuzzer "*")
  set_tests_properties(threads.calls PROPERTIES ENVIRONMENT BELAY_FUZZ_ROUNDS=40)
endif()
