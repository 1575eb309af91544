# What a program that was built against one release may rely on in the next. `scripts/test abi` runs the rest.
set(include_folder "${PROJECT_SOURCE_DIR}/include/capi")

add_test(NAME abi.headers_as_c99
  COMMAND "${CMAKE_COMMAND}" "-DINCLUDE_FOLDER=${include_folder}" "-DCOMPILER=${CMAKE_C_COMPILER}" -DLANGUAGE=c
          -DSTANDARD=c99 -P "${CMAKE_CURRENT_SOURCE_DIR}/check_headers.cmake")

add_test(NAME abi.headers_as_cxx20
  COMMAND "${CMAKE_COMMAND}" "-DINCLUDE_FOLDER=${include_folder}" "-DCOMPILER=${CMAKE_CXX_COMPILER}" -DLANGUAGE=c++
          -DSTANDARD=c++20 -P "${CMAKE_CURRENT_SOURCE_DIR}/check_headers.cmake")

add_test(NAME abi.exports
  COMMAND "${CMAKE_COMMAND}" "-DINCLUDE_FOLDER=${include_folder}" "-DCOMPILER=${CMAKE_C_COMPILER}" "-DNM=${CMAKE_NM}"
          "-DLIBRARY=$<TARGET_FILE:belay::belay>" -P "${CMAKE_CURRENT_SOURCE_DIR}/check_exports.cmake")

add_test(NAME abi.dependencies
  COMMAND "${CMAKE_COMMAND}" "-DREADELF=${CMAKE_READELF}" "-DLIBRARY=$<TARGET_FILE:belay::belay>"
          -DSONAME=libbelay.so.1
          "-DSANITIZED=$<BOOL:${BELAY_SANITIZE}>" -P "${CMAKE_CURRENT_SOURCE_DIR}/check_dependencies.cmake")
