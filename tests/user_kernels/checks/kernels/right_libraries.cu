// Right kernels that use the toolkit's headers. See README.md.
#include <cooperative_groups.h>
#include <cuda_awbarrier_primitives.h>
#include <cuda_fp16.h>
#include <cuda_pipeline_primitives.h>
#include <mma.h>

#include "common.h"

namespace groups = cooperative_groups;
namespace wmma = nvcuda::wmma;

KERNEL cooperative_reverse(const float* in, float* out, int n) {
  const groups::grid_group grid = groups::this_grid();
  out[thread_index()] = in[thread_index()];
  grid.sync();
  const float other = out[n - 1 - thread_index()];
  grid.sync();
  out[thread_index()] = other;
}

KERNEL tiles(const float* in, float* out, int n) {
  const auto small = groups::tiled_partition<8>(groups::this_thread_block());
  const auto large = groups::tiled_partition<128>(groups::this_thread_block());
  out[thread_index()] = small.shfl(in[thread_index()], 3) + large.shfl(in[thread_index()], 100);
}

KERNEL asynchronous_copies(const float* in, float* out, int n) {
  __shared__ float4 whole[256];
  __shared__ float4 partial[256];
  __pipeline_memcpy_async(whole + threadIdx.x, in + 4 * threadIdx.x, 16);
  // The last threads read less than they write, or nothing, from addresses up to and past the end.
  const int first = n - 512 + 4 * threadIdx.x;
  asm volatile(
      "cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(unsigned(__cvta_generic_to_shared(partial + threadIdx.x))),
      "l"(in + first), "r"(4 * max(0, min(4, n - 1 - first))));
  __pipeline_commit();
  __pipeline_wait_prior(0);
  __syncthreads();
  out[thread_index()] = whole[255 - threadIdx.x].y + partial[threadIdx.x].z;
}

KERNEL memory_barrier(const float* in, float* out, int n) {
  __shared__ __mbarrier_t barrier;
  __shared__ float tile[256];
  if (threadIdx.x == 0) {
    __mbarrier_init(&barrier, 256);
  }
  __syncthreads();
  tile[threadIdx.x] = in[thread_index()];
  const __mbarrier_token_t token = __mbarrier_arrive(&barrier);
  while (!__mbarrier_test_wait(&barrier, token)) {
  }
  out[thread_index()] = tile[255 - threadIdx.x];
}

KERNEL tensor_cores(const float* in, float* out, int n) {
  __shared__ alignas(32) __half halves[256];
  halves[threadIdx.x] = __float2half(in[thread_index()]);
  __syncthreads();
  if (threadIdx.x < 32) {
    wmma::fragment<wmma::matrix_a, 16, 16, 16, __half, wmma::row_major> left;
    wmma::fragment<wmma::matrix_b, 16, 16, 16, __half, wmma::col_major> right;
    wmma::fragment<wmma::accumulator, 16, 16, 16, float> sum;
    wmma::load_matrix_sync(left, halves, 16);
    wmma::load_matrix_sync(right, halves, 16);
    wmma::load_matrix_sync(sum, in + 16 * blockIdx.x, 64, wmma::mem_row_major);
    wmma::mma_sync(sum, left, right, sum);
    wmma::store_matrix_sync(out + 256 * blockIdx.x, sum, 16, wmma::mem_row_major);
  }
}

// Only the first eight lanes' addresses are used.
KERNEL matrix_rows(const float* in, float* out, int n) {
  __shared__ alignas(16) float rows[32];
  if (threadIdx.x < 32) {
    rows[threadIdx.x] = in[thread_index()];
    __syncwarp();
    float value = 0;
    asm volatile("ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%0}, [%1];"
                 : "=f"(value)
                 : "r"(unsigned(__cvta_generic_to_shared(rows)) + 16 * threadIdx.x));
    out[thread_index()] = value;
  }
}
