add_executable(belay_cpp_fit fit.cpp rows.cpp)
target_link_libraries(belay_cpp_fit PRIVATE belay::belay belay_warnings)

add_test(NAME cpp_fit.fits_and_explains_bad_input
  COMMAND "${CMAKE_COMMAND}" "-DPROGRAM=$<TARGET_FILE:belay_cpp_fit>" -P "${CMAKE_CURRENT_SOURCE_DIR}/check_fit.cmake")
