// Wrong kernels whose mistakes a GPU hides, or hangs on. See README.md.
#include <cooperative_groups.h>

#include "common.h"

__device__ int lock;
__device__ float total;

// always: line +3, thread (0,0,0) of block (0,0,0): a barrier that not all threads reach: thread (100,0,0) went past it
// to line +5, and ended
KERNEL barrier_in_a_branch(const float* in, float* out, int n) {
  if (threadIdx.x < 100) {
    __syncthreads();
  }
  out[thread_index()] = in[thread_index()];
}

// always: a barrier that not all threads reach: thread (100,0,0) waits at line
KERNEL different_barriers(const float* in, float* out, int n) {
  if (threadIdx.x < 100) {
    out[thread_index()] = 1;
    __syncthreads();
  } else {
    __syncthreads();
    out[thread_index()] = in[thread_index()];
  }
}

// always: a barrier that not all threads reach
KERNEL barrier_in_an_uneven_loop(const float* in, float* out, int n) {
  float sum = 0;
  for (int i = threadIdx.x; i < n - 100; i += blockDim.x) {
    sum += in[i];
    __syncthreads();
  }
  out[thread_index()] = sum;
}

// always: line +2, thread (0,0,0) of block (0,0,0): a barrier that not all threads reach: it counts more threads
KERNEL barrier_for_too_many(const float* in, float* out, int n) {
  asm volatile("bar.sync 1, 512;" ::: "memory");
  out[thread_index()] = 1;
}

// always: line +2, thread (16,0,0) of block (0,0,0): the warp mask 0xffff leaves out this thread's own lane
KERNEL mask_without_its_own_lane(const float* in, float* out, int n) {
  out[thread_index()] = __shfl_down_sync(0xFFFF, in[thread_index()], 1);
}

// always: line +4, thread (0,0,0) of block (0,0,0): the warp mask 0xffffffff names lanes that do not come here with
// that mask: thread (20,0,0) waits at line +6
KERNEL mask_with_lanes_at_a_barrier(const float* in, float* out, int n) {
  float value = in[thread_index()];
  if (threadIdx.x < 20) {
    value += __shfl_down_sync(~0U, value, 1);
  }
  __syncthreads();
  out[thread_index()] = value;
}

// always: the warp mask 0xffffffff names lanes that do not come here with that mask: thread (20,0,0) went past it to
// line +6
KERNEL mask_with_lanes_that_go_on(const float* in, float* out, int n) {
  float value = in[thread_index()];
  if (threadIdx.x < 20) {
    value += __shfl_down_sync(~0U, value, 1);
  }
  out[thread_index()] = value;
}

// always: line +2, thread (0,0,0) of block (0,0,0): deadlock
KERNEL waits_for_a_flag_that_none_sets(const float* in, float* out, int n) {
  while (*static_cast<volatile float*>(out) == 0) {
  }
}

// always: line +3, thread (1,0,0) of block (0,0,0): deadlock
KERNEL keeps_its_lock(const float* in, float* out, int n) {
  int* const own_lock = reinterpret_cast<int*>(out);
  while (blockIdx.x == 0 && atomicCAS(own_lock, 0, 1) != 0) {
  }
  out[1 + blockIdx.x] = 1;
}

// always: line +3, thread (0,0,0) of block (1,0,0): deadlock
KERNEL cooperative_block_skips_the_sync(const float* in, float* out, int n) {
  if (blockIdx.x > 0) {
    cooperative_groups::this_grid().sync();
  }
  out[thread_index()] = 1;
}

// races: line +4, thread (0,0,0) of block (0,0,0): read of tile[1] races with the write at line +3 by thread (1,0,0) of
// block (0,0,0)
KERNEL reads_a_neighbour_too_early(const float* in, float* out, int n) {
  __shared__ float tile[256];
  tile[threadIdx.x] = in[thread_index()];
  out[thread_index()] = tile[threadIdx.x ^ 1];
}

// races: line +6, thread (128,0,0) of block (0,0,0): read of tile[127] races with the write at line +4 by thread
// (127,0,0)
KERNEL lacks_the_second_barrier(const float* in, float* out, int n) {
  __shared__ double tile[256];
  for (int first = 0; first < n; first += 256) {
    tile[threadIdx.x] = in[first + threadIdx.x];
    __syncthreads();
    out[thread_index()] += tile[255 - threadIdx.x];
  }
}

// races: read of dynamic[0] races with the write at line +3 by thread (0,0,0)
KERNEL syncs_only_its_warp(const float* in, float* out, int n) {
  extern __shared__ float dynamic[];
  dynamic[threadIdx.x] = in[thread_index()];
  __syncwarp();
  out[thread_index()] = dynamic[0];
}

// races: line +3, thread (0,0,0) of block (1,0,0): read of out[0] races with the write at line +3 by thread (0,0,0) of
// block (0,0,0)
KERNEL blocks_add_without_an_atomic(const float* in, float* out, int n) {
  if (threadIdx.x == 0) {
    out[0] += in[blockIdx.x];
  }
}

// races: write of out[0] races with the write at line +1 by thread (0,0,0) of block (0,0,0)
KERNEL stores_different_values(const float* in, float* out, int n) { out[0] = in[thread_index()]; }

// races: read of total[0] races with the atomic update at line +2
KERNEL reads_a_sum_in_progress(const float* in, float* out, int n) {
  atomicAdd(&total, in[thread_index()]);
  out[thread_index()] = total;
}

// races: of block (1,0,0): read of out[0] races with the write at line +5 by thread (0,0,0) of block (0,0,0)
KERNEL locks_without_fences(const float* in, float* out, int n) {
  if (threadIdx.x == 0) {
    while (atomicCAS(&lock, 0, 1) != 0) {
    }
    out[0] += 1;
    atomicExch(&lock, 0);
  }
}

// races: read of out[1] races with the write at line +5 by thread (0,0,0) of block (0,0,0)
KERNEL writes_after_its_fence(const float* in, float* out, int n) {
  int* const flag = reinterpret_cast<int*>(out);
  if (thread_index() == 0) {
    __threadfence();
    out[1] = in[0];
    atomicExch(flag, 1);
  } else if (thread_index() == 256) {
    while (atomicAdd(flag, 0) == 0) {
    }
    __threadfence();
    out[2] = out[1];
  }
}

// races: races with the
KERNEL cooperative_lacks_the_second_sync(const float* in, float* out, int n) {
  float value = in[thread_index()];
  for (int step = 0; step < 2; ++step) {
    out[thread_index()] = value;
    cooperative_groups::this_grid().sync();
    value += out[n - 1 - thread_index()];
  }
}

// races: line +5, thread (0,0,0) of block (0,0,0): read of tile[256], which nothing has written
KERNEL reads_a_halo_that_was_not_loaded(const float* in, float* out, int n) {
  __shared__ float tile[257];
  tile[threadIdx.x] = in[thread_index()];
  __syncthreads();
  out[thread_index()] = tile[256 - threadIdx.x];
}

// races: line +3, thread (0,0,0) of block (0,0,0): atomic update of bins[0], which nothing has written
KERNEL counts_without_clearing(const float* in, float* out, int n) {
  __shared__ int bins[16];
  atomicAdd(bins + threadIdx.x % 16, 1);
  __syncthreads();
  out[thread_index()] = bins[threadIdx.x % 16];
}

// races: line +6, thread (7,0,0) of block (0,0,0): read of byte 28 of the function's local arrays, which nothing has
// written
KERNEL reads_a_local_that_was_not_set(const float* in, float* out, int n) {
  float own[8];
  for (int i = 0; i < n / 140; ++i) {
    own[i] = in[i];
  }
  out[thread_index()] = own[threadIdx.x % 8];
}

// races: line +4, thread (0,0,0) of block (0,0,0): read of byte 4 of a block from malloc, which nothing has written
KERNEL reads_a_fresh_malloc(const float* in, float* out, int n) {
  float* const values = untraced(new float[2]);
  values[0] = 1;
  out[thread_index()] = values[1];
  delete[] values;
}
