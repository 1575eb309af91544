# The native tests of a cross-build, which scripts/lib/ports.sh runs. To keep that build short they are one program, of
# the files whose subject differs by system or by processor. The Java tests add the breadth.
belay_add_test_program(belay_port_tests
  SOURCES ../system/file_unit_test.cpp ../compiler/compile_cache_unit_test.cpp ../compiler/libraries_unit_test.cpp
          ../core/thread_test.cpp ../user_kernels/interpreter/*.cpp ../user_kernels/launches/*.cpp
          ../families/expressions/expressions.cpp ../families/expressions/function_test.cpp
          ../families/matrices/helpers.cpp ../families/matrices/matmul_test.cpp
          ../families/networks/helpers.cpp ../families/networks/network_test.cpp
          ../families/similarity/variant_test.cpp
  LIBRARIES belay_test_support belay_function_reference belay_internal
  WITH_UNIT_TESTS)
add_dependencies(belay_port_tests belay_fake_libraries)
