// The basic types and macros of every file under kernels/. These files compile under NVRTC, which has no standard
// library; the headers also compile on the host, so that both sides share each argument struct and each scalar
// definition.
#pragma once

#ifdef __CUDACC__
#define BELAY_SHARED __device__ __forceinline__
#define BELAY_SELDOM __device__ __noinline__
#define BELAY_UNROLL _Pragma("unroll")
// Lets a kernel take its parameter's address with no copy, where the card can.
#if __CUDA_ARCH__ >= 700
#define BELAY_IN_PLACE __grid_constant__
#else
#define BELAY_IN_PLACE
#endif
#else
#include <math.h>    // NOLINT(*-deprecated-headers): it overloads the global names for float, as CUDA does
#include <stdint.h>  // NOLINT(*-deprecated-headers)
// Always inlined, so that builds for different instruction sets cannot end up sharing one copy.
#define BELAY_SHARED inline __attribute__((always_inline))
#define BELAY_SELDOM BELAY_SHARED
#define BELAY_UNROLL
#endif

namespace belay::kernels {

// `long` is avoided throughout: it has 32 bits on Windows, in device code too.
using u8 = unsigned char;
using u16 = unsigned short;
using u32 = unsigned int;
using i8 = signed char;
using i16 = short;
using i32 = int;
#ifdef __CUDACC__
using u64 = unsigned long long;
using i64 = long long;
#else
using u64 = uint64_t;
using i64 = int64_t;
#endif
using f32 = float;
using f64 = double;

inline constexpr u32 kWarpThreads = 32;

template <class T>
BELAY_SHARED constexpr T lesser(T a, T b) {
  return b < a ? b : a;
}

template <class T>
BELAY_SHARED constexpr T greater(T a, T b) {
  return a < b ? b : a;
}

// A matrix in device memory. Strides are in elements.
template <class T>
struct Strided {
  T* data;
  u64 row_stride;
  u64 column_stride;

  BELAY_SHARED T& operator()(u64 row, u64 column) const { return data[row * row_stride + column * column_stride]; }
};

#ifdef __CUDACC__

using u128 = unsigned __int128;

__device__ inline u32 lane_index() { return threadIdx.x % kWarpThreads; }
__device__ inline u32 warp_index() { return threadIdx.x / kWarpThreads; }
__device__ inline u64 grid_thread_index() { return u64{blockIdx.x} * blockDim.x + threadIdx.x; }
__device__ inline u64 grid_threads() { return u64{gridDim.x} * blockDim.x; }

// Every lane gets the sum, added in the same order each time.
template <class T>
__device__ T warp_sum(T value) {
  for (u32 distance = kWarpThreads / 2; distance > 0; distance /= 2) {
    value += __shfl_xor_sync(~0U, value, distance);
  }
  return value;
}

__device__ inline u32 warp_max(u32 value) {
  for (u32 distance = kWarpThreads / 2; distance > 0; distance /= 2) {
    value = greater(value, __shfl_xor_sync(~0U, value, distance));
  }
  return value;
}

// The sum over a block of that many threads, but only thread 0 gets it. A kernel may call it once.
template <u32 Threads, class T>
__device__ T block_sum(T value) {
  __shared__ T of_warps[Threads / kWarpThreads];
  value = warp_sum(value);
  if (lane_index() == 0) {
    of_warps[warp_index()] = value;
  }
  __syncthreads();
  for (u32 warp = 1; threadIdx.x == 0 && warp < Threads / kWarpThreads; ++warp) {
    value += of_warps[warp];
  }
  return value;
}

#endif

}  // namespace belay::kernels
