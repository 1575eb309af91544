# Fixtures, matchers and a main() for tests of the C API.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "_unit_test[.]cpp$")
if(CMAKE_CROSSCOMPILING)
  list(FILTER sources EXCLUDE REGEX "/support/(calls/|call_arguments|every_call)") # Nothing in tests/ports uses them.
endif()
add_library(belay_test_support STATIC ${sources})
target_link_libraries(belay_test_support
  PUBLIC belay::belay belay_reference GTest::gmock Threads::Threads
  PRIVATE belay_warnings)
belay_unity_by_folder(belay_test_support)

# It loops over whole arrays, which the tests themselves do not.
target_compile_options(belay_test_support PRIVATE -Og)
