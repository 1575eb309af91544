# Fixtures, matchers and a main() for tests of the C API.
add_library(belay_test_support STATIC
  arrays.cpp
  call_arguments.cpp
  callbacks.cpp
  concurrency.cpp
  device_test.cpp
  errors.cpp
  every_call.cpp
  host_array.cpp
  main.cpp
  networks.cpp
  placed_matrix.cpp
  random.cpp
  string_sets.cpp
  string_test.cpp
  texts.cpp)
target_link_libraries(belay_test_support
  PUBLIC belay::belay belay_reference GTest::gmock Threads::Threads
  PRIVATE belay_warnings)
