if(CMAKE_CROSSCOMPILING)
  set(INSTALL_GTEST OFF)
  add_subdirectory(/usr/src/googletest googletest EXCLUDE_FROM_ALL) # Debian's libgtest-dev brings it.
  target_compile_options(gtest PRIVATE -O0)
  target_compile_options(gmock PRIVATE -O0)
else()
  find_package(GTest 1.12 CONFIG REQUIRED)
endif()
find_package(Threads REQUIRED)

# It is the library that is under test, and checks in GoogleTest's macros would triple the time of the build.
# ThreadSanitizer stays, since it must see how a test's own threads synchronise.
if(BELAY_SANITIZE STREQUAL "address")
  add_compile_options(-fno-sanitize=all)
endif()

include(Programs.cmake)

add_subdirectory(reference)
add_subdirectory(support)
if(CMAKE_CROSSCOMPILING)
  add_subdirectory(backends/cuda/fake)
  add_subdirectory(ports)
  return()
endif()

add_subdirectory(core)
add_subdirectory(families/matrices)
add_subdirectory(families/networks)
add_subdirectory(families/similarity)
add_subdirectory(abi)
add_subdirectory(layers)
add_subdirectory(packages)
add_subdirectory(capi/cpp)
add_subdirectory(backends/cuda)
include(UnitTests.cmake)
add_subdirectory(user_kernels/checks)
add_subdirectory(user_kernels/images)
add_subdirectory(fuzz)

# ThreadSanitizer slows arithmetic about a hundredfold, so it has runs of its own: the tests that use several threads.
if(BELAY_SANITIZE STREQUAL "thread")
  add_custom_target(belay_thread_tests)
  add_dependencies(belay_thread_tests belay_tests belay_matrix_tests belay_network_tests belay_similarity_tests
    belay_driver_tests belay_unit_tests belay_call_fuzzer)
  belay_add_run(threads.core belay_tests "*Thread*/cpu:Lifetime*/cpu:Ordering*/cpu:Event*/cpu:Handle*/cpu:Memory*/cpu")
  belay_add_run(threads.matrices belay_matrix_tests "*Thread*/cpu")
  belay_add_run(threads.networks belay_network_tests "*Thread*/cpu")
  belay_add_run(threads.similarity belay_similarity_tests "Search*/cpu:*Thread*/cpu")
  belay_add_run(threads.driver belay_driver_tests "*Thread*")
  # Every index is built and probed by the same threads, so three tests of them stand for the rest.
  belay_add_run(threads.parts belay_unit_tests "-BuiltInKernels*:Planner*:IndexTest.*")
  belay_add_run(threads.indexes belay_unit_tests "IndexTest.*InGroups*:IndexTest.*RepeatedTokens:IndexTest.*Interrupt*")
  belay_add_run(threads.calls belay_call_fuzzer "*" BELAY_FUZZ_ROUNDS=40)
endif()
