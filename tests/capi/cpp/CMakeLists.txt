# belay.hpp. The other suites test what the library computes; this one, that each wrapper reaches it rightly.
add_executable(belay_cpp_tests layer_test.cpp)
target_link_libraries(belay_cpp_tests PRIVATE belay_test_support belay_warnings)
target_compile_options(belay_cpp_tests PRIVATE -O0) # Optimising only slows the build.

add_test(NAME cpp.cpu COMMAND belay_cpp_tests --gtest_brief=1 "--gtest_filter=-*/cuda_*")
add_test(NAME cpp.gpu COMMAND belay_cpp_tests --gtest_brief=1 "--gtest_filter=*/cuda_*")
set_tests_properties(cpp.gpu PROPERTIES SKIP_RETURN_CODE 77)

add_test(NAME cpp.covers_the_c_api
  COMMAND "${CMAKE_COMMAND}" "-DINCLUDE_FOLDER=${PROJECT_SOURCE_DIR}/include/capi" "-DCOMPILER=${CMAKE_C_COMPILER}"
          -P "${CMAKE_CURRENT_SOURCE_DIR}/check_coverage.cmake")
