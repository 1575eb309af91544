#pragma once

#define KERNEL extern "C" __global__ void

#if __CUDA_ARCH__ >= 700
#define IN_PLACE __grid_constant__
#else
#define IN_PLACE
#endif

struct Pair {
  const float* in;
  int unused;
  float* out;
};

__device__ __forceinline__ int thread_index() { return blockIdx.x * blockDim.x + threadIdx.x; }

// The same pointer, but one that neither the compiler nor the rewriter can trace.
template <class T>
__device__ __forceinline__ T* untraced(T* pointer) {
  T* volatile slots[2] = {pointer, pointer};
  return slots[threadIdx.x % 2];
}
