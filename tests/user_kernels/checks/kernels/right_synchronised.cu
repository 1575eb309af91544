// Right kernels whose threads hand data to each other. See README.md.
#include "common.h"

__device__ int lock;
__device__ unsigned arrivals;
__device__ int flags[4];
__device__ float totals[4];

KERNEL returns_early(const float* in, float* out, int n) {
  __shared__ float tile[200];
  if (threadIdx.x >= 200) {
    out[thread_index()] = -1;
    return;
  }
  tile[threadIdx.x] = in[thread_index()];
  __syncthreads();
  out[thread_index()] = tile[199 - threadIdx.x];
}

KERNEL halves_return_at_each_step(const float* in, float* out, int n) {
  __shared__ float tile[256];
  tile[threadIdx.x] = in[thread_index()];
#pragma unroll 1
  for (int width = n / 8; width > 0; width /= 2) {
    __syncthreads();
    if (threadIdx.x >= width) {
      return;
    }
    tile[threadIdx.x] += tile[threadIdx.x + width];
  }
  out[blockIdx.x] = tile[0];
}

KERNEL votes_at_barriers(const float* in, float* out, int n) {
  const float x = in[thread_index()];
  out[thread_index()] =
      __syncthreads_count(x < 0.3f) + 1000 * __syncthreads_and(x < 1) + 2000 * __syncthreads_or(x > 1);
}

KERNEL reduces_with_syncwarp(const float* in, float* out, int n) {
  __shared__ float tile[256];
  tile[threadIdx.x] = in[thread_index()];
  for (int distance = 16; distance > 0; distance /= 2) {
    __syncwarp();
    if (threadIdx.x % 32 < distance) {
      tile[threadIdx.x] += tile[threadIdx.x + distance];
    }
  }
  __syncwarp();
  out[thread_index()] = tile[threadIdx.x / 32 * 32];
}

KERNEL half_warps_go_their_own_ways(const float* in, float* out, int n) {
  __shared__ float tile[256];
  const unsigned mask = threadIdx.x % 32 < 16 ? 0xFFFF : 0xFFFF0000;
  tile[threadIdx.x] = in[thread_index()];
  __syncwarp(mask);
  out[thread_index()] = tile[threadIdx.x ^ 15] + __shfl_xor_sync(mask, in[thread_index()], 3);
}

KERNEL branches_meet_in_a_shuffle(const float* in, float* out, int n) {
  if (in[thread_index()] < 0.5f) {
    out[thread_index()] = __shfl_xor_sync(~0U, in[thread_index()], 1);
  } else {
    out[thread_index()] = 2 + __shfl_xor_sync(~0U, -in[n - 1 - thread_index()], 1);
  }
}

KERNEL warp_operations(const float* in, float* out, int n) {
  const int key = in[thread_index()] * 6;
  const unsigned peers = __match_any_sync(~0U, key);
  int sum =
      __reduce_add_sync(peers, threadIdx.x) + __reduce_max_sync(~0U, -key) + __any_sync(peers, threadIdx.x % 32 == 5);
  for (int width = 2; width <= 32; width *= 2) {
    sum += __shfl_up_sync(~0U, key, 3, width) + 7 * __shfl_down_sync(~0U, key, 2, width) +
           __shfl_sync(~0U, sum, key, width);
  }
  out[thread_index()] = sum % 65536 + __popc(__ballot_sync(~0U, key > 2));
}

KERNEL all_store_one_value(const float* in, float* out, int n) {
  __shared__ int found;
  __shared__ float scale;
  found = 0;
  scale = in[0];
  out[1 + thread_index() % 7] = scale;
  __syncthreads();
  if (in[thread_index()] > 0.9f) {
    found = 1;
    out[0] = 1;
  }
  __syncthreads();
  out[8 + blockIdx.x] = found;
}

KERNEL neighbouring_bytes(const float* in, float* out, int n) {
  __shared__ alignas(4) unsigned char bytes[256];
  bytes[threadIdx.x] = in[thread_index()] * 100;
  __syncthreads();
  out[thread_index()] = reinterpret_cast<const unsigned*>(bytes)[threadIdx.x % 64] % 1000;
}

KERNEL every_thread_takes_a_lock(const float* in, float* out, int n) {
  while (atomicCAS(&lock, 0, 1) != 0) {
  }
  __threadfence();
  out[0] += 1;
  __threadfence();
  atomicExch(&lock, 0);
}

KERNEL locks_in_shared_memory(const float* in, float* out, int n) {
  __shared__ int locks[4];
  __shared__ int counts[4];
  locks[threadIdx.x % 4] = counts[threadIdx.x % 4] = 0;
  __syncthreads();
  const int bin = in[thread_index()] * 4;
  for (bool is_done = false; !is_done;) {
    if (atomicExch(locks + bin, 1) == 0) {
      __threadfence_block();
      counts[bin] += 1;
      __threadfence_block();
      atomicExch(locks + bin, 0);
      is_done = true;
    }
  }
  __syncthreads();
  out[thread_index()] = counts[threadIdx.x % 4];
}

KERNEL last_block_adds_up(const float* in, float* out, int n) {
  __shared__ bool is_last;
  out[thread_index()] = in[thread_index()];
  __threadfence();
  __syncthreads();
  if (threadIdx.x == 0) {
    is_last = atomicAdd(&arrivals, 1) == gridDim.x - 1;
    __threadfence();
  }
  __syncthreads();
  if (is_last) {
    out[threadIdx.x] += out[256 + threadIdx.x] + out[512 + threadIdx.x] + out[768 + threadIdx.x];
    arrivals = 0;
  }
}

// Each waits for a later block, and counts its polls, so that it is never seen to stall.
KERNEL blocks_pass_a_total_back(const float* in, float* out, int n) {
  if (threadIdx.x == 0) {
    float total = in[blockIdx.x];
    if (const int next = blockIdx.x + 1; next < gridDim.x) {
      for (int polls = 0; atomicExch(flags + next, 0) == 0; ++polls) {
        assert(polls < 1 << 30);
      }
      __threadfence();
      total += totals[next];
    }
    out[blockIdx.x] = totals[blockIdx.x] = total;
    __threadfence();
    atomicExch(flags + blockIdx.x, blockIdx.x > 0);
  }
}

KERNEL maximum_by_compare_and_swap(const float* in, float* out, int n) {
  int* const word = reinterpret_cast<int*>(out);
  int seen = *word;
  int assumed = 0;
  do {
    assumed = seen;
    seen = atomicCAS(word, assumed, __float_as_int(fmaxf(__int_as_float(assumed), in[thread_index()])));
  } while (seen != assumed);
}

KERNEL every_atomic(const float* in, float* out, int n) {
  auto* const words = reinterpret_cast<unsigned*>(out);
  const unsigned key = in[thread_index()] * 1e6f;
  atomicInc(words, 100);
  atomicDec(words + 1, 100);
  atomicMin(reinterpret_cast<int*>(words + 2), -int(key));
  atomicOr(words + 3, key);
  atomicXor(words + 4, key);
  atomicSub(words + 5, key);
  atomicMax(reinterpret_cast<unsigned long long*>(words + 6), 1ULL * key * key);
  atomicAdd(reinterpret_cast<double*>(words + 8), double(key));
}

KERNEL copies_a_padded_struct(const float* in, float* out, int n) {
  struct alignas(8) Entry {
    float value;
    char kind;
  };
  __shared__ Entry entries[256];
  entries[threadIdx.x].value = in[thread_index()];
  entries[threadIdx.x].kind = threadIdx.x % 3;
  __syncthreads();
  const Entry other = entries[255 - threadIdx.x];
  out[thread_index()] = other.value + other.kind;
}

KERNEL takes_a_jump_table(const float* in, float* out, int n) {
  int chosen = 0;
  asm("{ table: .branchtargets first, second, third; brx.idx %1, table;"
      "first: mov.u32 %0, 10; bra done; second: mov.u32 %0, 20; bra done; third: mov.u32 %0, 30; done: }"
      : "=r"(chosen)
      : "r"(threadIdx.x % 3));
  out[thread_index()] = chosen + in[thread_index()];
}
