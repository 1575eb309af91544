# The conformance suite for expressions, reductions and the other matrix operations, through the C API alone.
belay_add_test_program(belay_matrix_tests
  SOURCES *.cpp ../expressions/*.cpp ../files/*.cpp ../indexing/*.cpp ../ordering/*.cpp ../solvers/*.cpp
    ../sparse/*.cpp ../vectors/*.cpp
  LIBRARIES belay_test_support belay_function_reference)

# These use no code that is built for each instruction set.
set(portable Rearrange*:Sort*:Accumulate*:Indexing*:Integer*:MatrixFile*)
belay_add_run(matrices.cpu belay_matrix_tests "*/cpu")
belay_add_run(matrices.cpu.baseline belay_matrix_tests "*/cpu-${portable}" BELAY_CPU_ISA=baseline)
belay_add_run(matrices.cpu.avx2 belay_matrix_tests "*/cpu-${portable}" BELAY_CPU_ISA=avx2)
belay_add_run(matrices.cpu.unpooled belay_matrix_tests "*/cpu-Function*:*Millions*:*EverySquare*" BELAY_MEMORY_POOL=0)
belay_add_run(matrices.gpu belay_matrix_tests "*/cuda_*")
