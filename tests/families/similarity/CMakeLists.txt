# The conformance suite for string sets, metrics, matching and joins, through the C API alone.
belay_add_test_program(belay_similarity_tests SOURCES *.cpp LIBRARIES belay_test_support)

# The suites whose code depends on the instruction set.
set(computing "Variant*/cpu:StringLength*/cpu:StringCount*/cpu:Pruning*/cpu:Group*/cpu-*ThreeToFive*")

belay_add_run(similarity.host belay_similarity_tests "-*/*")
belay_add_run(similarity.cpu belay_similarity_tests "*/cpu-Scale*:Anatomy*")
belay_add_run(similarity.cpu.scale belay_similarity_tests "Scale*/cpu")
belay_add_run(similarity.cpu.baseline belay_similarity_tests "${computing}" BELAY_CPU_ISA=baseline)
belay_add_run(similarity.cpu.avx2 belay_similarity_tests "${computing}" BELAY_CPU_ISA=avx2)
belay_add_run(similarity.cpu.unpooled belay_similarity_tests "*/cpu-Scale*:Anatomy*:StringAlphabet*:*ThreeToFive*" BELAY_MEMORY_POOL=0)
belay_add_run(similarity.gpu belay_similarity_tests "*/cuda_*-Variant*:Anatomy*")
belay_add_run(similarity.gpu.variants belay_similarity_tests "Variant*/cuda_*")
belay_add_run(similarity.real_data belay_similarity_tests "Anatomy*")
