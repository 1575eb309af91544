add_test(NAME layers.point_one_way
  COMMAND "${CMAKE_COMMAND}" "-DROOT=${PROJECT_SOURCE_DIR}" -P "${CMAKE_CURRENT_SOURCE_DIR}/check_layers.cmake")

add_test(NAME layers.planted_violations_are_found
  COMMAND "${CMAKE_COMMAND}" "-DROOT=${CMAKE_CURRENT_BINARY_DIR}/planted"
          -P "${CMAKE_CURRENT_SOURCE_DIR}/plant_violations.cmake")
