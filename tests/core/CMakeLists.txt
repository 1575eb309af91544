# One suite for every back end, through the C API alone.
belay_add_test_program(belay_tests
  SOURCES *.cpp ../backends/*.cpp ../capi/*.cpp ../families/*.cpp ../reference/*_test.cpp
          ../user_kernels/interpreter/*.cpp ../user_kernels/launches/*.cpp
  EXCEPT nvtx_tool.cpp
  LIBRARIES belay_json belay_test_support)

# Tests that are slow for the sake of size alone, and so run only once.
set(large "HugeArray*")

belay_add_run(conformance.host belay_tests "-*/*")
belay_add_run(conformance.cpu belay_tests "*/cpu-${large}")
belay_add_run(conformance.cpu.huge belay_tests "${large}/cpu")
belay_add_run(conformance.cpu.unpooled belay_tests "*/cpu-${large}" BELAY_MEMORY_POOL=0)
foreach(isa IN ITEMS baseline avx2)
  belay_add_run(conformance.cpu.${isa} belay_tests "Instruction*/cpu" BELAY_CPU_ISA=${isa})
endforeach()
belay_add_run(conformance.gpu belay_tests "*/cuda_*")

if(EXISTS "${BELAY_CUDA_ROOT}/include/nvtx3" AND NOT CMAKE_CROSSCOMPILING)
  add_library(belay_nvtx_tool MODULE nvtx_tool.cpp)
  target_link_libraries(belay_nvtx_tool PRIVATE belay_cuda_headers)
  belay_add_run(conformance.nvtx belay_tests "ProfileTest.AContextTakes*/cpu"
    "NVTX_INJECTION64_PATH=$<TARGET_FILE:belay_nvtx_tool>")
  set_tests_properties(conformance.nvtx PROPERTIES PASS_REGULAR_EXPRESSION "domain Belay\n.*<context_create><stream_create>")
endif()
