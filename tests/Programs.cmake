# The two functions that every folder of GoogleTest tests uses.

# Test bodies are long and hold no hot loop, so optimising them only slows the build. References that are written in a
# test must round each operation by itself.
add_library(belay_test_options INTERFACE)
target_compile_options(belay_test_options INTERFACE -O0 -g0 -ffp-contract=off)
target_include_directories(belay_test_options INTERFACE "${CMAKE_CURRENT_LIST_DIR}")
target_link_libraries(belay_test_options INTERFACE GTest::gmock belay_warnings)

# It exists for its precompiled header, which all the programs share.
file(CONFIGURE OUTPUT no_code.cpp CONTENT "")
add_library(belay_test_headers OBJECT "${CMAKE_CURRENT_BINARY_DIR}/no_code.cpp")
target_link_libraries(belay_test_headers PRIVATE belay_test_options)
target_precompile_headers(belay_test_headers PRIVATE ${BELAY_STANDARD_HEADERS} <gmock/gmock.h>)

# belay_add_test_program(TARGET SOURCES PATTERN... [EXCEPT FILE_NAME...] LIBRARIES LIBRARY... [WITH_UNIT_TESTS])
#
# The patterns are globs. A file named *_unit_test.cpp needs the library's insides, and is left out but for that option.
function(belay_add_test_program target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "WITH_UNIT_TESTS" "" "SOURCES;EXCEPT;LIBRARIES")
  file(GLOB sources CONFIGURE_DEPENDS ${arg_SOURCES})
  set(files "")
  foreach(source IN LISTS sources)
    cmake_path(NORMAL_PATH source)
    cmake_path(GET source FILENAME name)
    if(NOT name IN_LIST arg_EXCEPT AND (arg_WITH_UNIT_TESTS OR NOT name MATCHES "_unit_test[.]cpp$"))
      list(APPEND files "${source}")
    endif()
  endforeach()
  list(REMOVE_DUPLICATES files)

  add_executable(${target} ${files})
  target_link_libraries(${target} PRIVATE ${arg_LIBRARIES} belay_test_options)
  target_precompile_headers(${target} REUSE_FROM belay_test_headers)
  belay_unity_by_folder(${target})
endfunction()

# belay_add_run(NAME PROGRAM FILTER [VARIABLE=VALUE...]) runs many tests in one process, so that a device starts, and its
# code is loaded, once. ctest shows a run as skipped when all its tests were.
function(belay_add_run name program filter)
  add_test(NAME ${name} COMMAND ${program} --gtest_brief=1 "--gtest_filter=${filter}")
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 ENVIRONMENT "${ARGN}")
endfunction()
