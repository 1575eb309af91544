# The conformance suite for gated networks, populations, perceptrons and their files, through the C API alone.
belay_add_test_program(belay_network_tests SOURCES *.cpp ../matrices/helpers.cpp LIBRARIES belay_test_support)

# The suites whose code depends on the instruction set.
set(computing "Network*/cpu:Population*/cpu:Sequence*/cpu:Mlp*/cpu")
# Tests that are slow for the sake of size alone, and so run only once.
set(large "*Thousands*")

belay_add_run(networks.host belay_network_tests "-*/*")
belay_add_run(networks.cpu belay_network_tests "*/cpu")
belay_add_run(networks.cpu.baseline belay_network_tests "${computing}-${large}" BELAY_CPU_ISA=baseline)
belay_add_run(networks.cpu.avx2 belay_network_tests "${computing}-${large}" BELAY_CPU_ISA=avx2)
belay_add_run(networks.cpu.unpooled belay_network_tests "*/cpu-${large}" BELAY_MEMORY_POOL=0)
belay_add_run(networks.gpu belay_network_tests "*/cuda_*")
