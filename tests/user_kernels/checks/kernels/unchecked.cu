// Kernels with something that cannot be checked. See README.md.
#include "common.h"

__device__ __noinline__ float sample(cudaTextureObject_t texture, int index) {
  return tex1Dfetch<float>(texture, index);
}

KERNEL reads_a_texture(const float* in, float* out, int n) { out[thread_index()] = sample(n, thread_index()); }

KERNEL sets_a_cache_priority(const float* in, float* out, int n) {
  asm volatile("applypriority.global.L2::evict_normal [%0], 128;" ::"l"(in));
  out[thread_index()] = in[thread_index()];
}

KERNEL counts_threads_at_a_barrier(const float* in, float* out, int n) {
  asm volatile("bar.sync 1, 64;" ::: "memory");
  out[thread_index()] = in[thread_index()];
}
