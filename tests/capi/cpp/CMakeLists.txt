# belay.hpp. The other suites test what the library computes; this one, that each wrapper reaches it rightly.
belay_add_test_program(belay_cpp_tests SOURCES *.cpp LIBRARIES belay_test_support)

belay_add_run(cpp.cpu belay_cpp_tests "-*/cuda_*")
belay_add_run(cpp.gpu belay_cpp_tests "*/cuda_*")

add_test(NAME cpp.covers_the_c_api
  COMMAND "${CMAKE_COMMAND}" "-DINCLUDE_FOLDER=${PROJECT_SOURCE_DIR}/include/capi" "-DCOMPILER=${CMAKE_C_COMPILER}"
          -P "${CMAKE_CURRENT_SOURCE_DIR}/check_coverage.cmake")
