add_executable(belay_cpp_fit fit.cpp rows.cpp)
target_link_libraries(belay_cpp_fit PRIVATE belay::belay belay_warnings)

add_test(NAME cpp_fit.fits_and_explains_bad_input
  COMMAND "${CMAKE_COMMAND}" "-DPROGRAM=$<TARGET_FILE:belay_cpp_fit>" -P "${CMAKE_CURRENT_SOURCE_DIR}/check_fit.cmake")

add_executable(belay_cpp_kernel kernel.cpp)
target_link_libraries(belay_cpp_kernel PRIVATE belay::belay belay_warnings)

add_test(NAME cpp_kernel.survives_both_mistakes COMMAND belay_cpp_kernel)
set_tests_properties(cpp_kernel.survives_both_mistakes PROPERTIES PASS_REGULAR_EXPRESSION
  "^refused: [^\n]*i32[^\n]*f32[^\n]*\nrefused: [^\n]*fitness, line .*scratch.*agrees with")
