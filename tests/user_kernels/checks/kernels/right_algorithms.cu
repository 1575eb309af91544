// Right kernels on the toolkit's algorithms and narrow types. See README.md.
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <mma.h>

#include <cub/block/block_load.cuh>
#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/warp/warp_reduce.cuh>
#include <cub/warp/warp_scan.cuh>
#include <cuda/atomic>

#include "common.h"

namespace groups = cooperative_groups;
namespace wmma = nvcuda::wmma;

KERNEL block_reduction_and_scan(const float* in, float* out, int n) {
  using Reduce = cub::BlockReduce<float, 256>;
  using Scan = cub::BlockScan<float, 256>;
  __shared__ Reduce::TempStorage for_reduce;
  __shared__ Scan::TempStorage for_scan;
  const float total = Reduce(for_reduce).Sum(in[thread_index()], n / 7);
  float prefix = 0;
  Scan(for_scan).ExclusiveSum(in[thread_index()], prefix);
  out[thread_index()] = threadIdx.x == 0 ? total : prefix;
}

KERNEL block_sort(const float* in, float* out, int n) {
  using Load = cub::BlockLoad<float, 256, 4, cub::BLOCK_LOAD_TRANSPOSE>;
  using Sort = cub::BlockRadixSort<float, 256, 4>;
  __shared__ union {
    Load::TempStorage load;
    Sort::TempStorage sort;
  } storage;
  float keys[4];
  Load(storage.load).Load(in, keys, n - 5, 2.0f);
  __syncthreads();
  Sort(storage.sort).Sort(keys);
  out[4 * threadIdx.x + blockIdx.x] = keys[blockIdx.x % 4];
}

KERNEL warp_reduction_and_scan(const float* in, float* out, int n) {
  __shared__ cub::WarpReduce<float>::TempStorage for_reduce[8];
  __shared__ cub::WarpScan<int, 8>::TempStorage for_scan[32];
  const float total = cub::WarpReduce<float>(for_reduce[threadIdx.x / 32]).Sum(in[thread_index()]);
  int prefix = 0;
  cub::WarpScan<int, 8>(for_scan[threadIdx.x / 8]).InclusiveSum(int(in[thread_index()] * 100), prefix);
  out[thread_index()] = threadIdx.x % 32 == 0 ? total : prefix;
}

KERNEL group_algorithms(const float* in, float* out, int n) {
  __shared__ alignas(16) float tile[256];
  const groups::thread_block block = groups::this_thread_block();
  groups::memcpy_async(block, tile, in + 256 * blockIdx.x, sizeof tile);
  groups::wait(block);
  const float value = tile[255 - threadIdx.x];
  const auto alike = groups::labeled_partition(groups::tiled_partition<32>(block), int(value * 3));
  out[thread_index()] = groups::reduce(groups::tiled_partition<64>(block), value, groups::plus<float>()) +
                        groups::inclusive_scan(groups::tiled_partition<16>(block), value) +
                        groups::reduce(alike, value, groups::greater<float>());
}

KERNEL cooperative_smoothing(const float* in, float* out, int n) {
  const groups::grid_group grid = groups::this_grid();
  float value = in[thread_index()];
  for (int step = 0; step < 20; ++step) {
    out[thread_index()] = value;
    grid.sync();
    value = (value + out[(thread_index() + 300) % n]) / 2;
    grid.sync();
  }
}

KERNEL release_and_acquire(const float* in, float* out, int n) {
  __shared__ int is_ready;
  __shared__ float message;
  is_ready = 0;
  __syncthreads();
  cuda::atomic_ref<int, cuda::thread_scope_block> flag(is_ready);
  if (threadIdx.x == 255) {
    message = in[blockIdx.x];
    flag.store(1, cuda::memory_order_release);
  }
  while (flag.load(cuda::memory_order_acquire) == 0) {
  }
  out[thread_index()] = message;
}

KERNEL narrow_arithmetic(const float* in, float* out, int n) {
  const float x = in[thread_index()];
  const float y = 300 * in[n - 1 - thread_index()] - 100;
  const __half2 halves = __hfma2(__floats2half2_rn(x, y), __floats2half2_rn(y, x), __float2half2_rn(0.1f));
  const __nv_bfloat16 brain = __hmax(__hmul(__float2bfloat16(x), __float2bfloat16_rd(y)), __float2bfloat16(-3));
  out[thread_index()] = __low2float(halves) - __high2float(__hneg2(halves)) + __bfloat162float(brain) +
                        __half2int_rz(__hadd(__low2half(halves), __float2half(x)));
}

// One warp multiplies the input's first tiles, scaled into the factors' type.
template <class Factor, class Stored, class Sum, int M, int N, int K, class LeftLayout, class RightLayout>
__device__ void multiply_tiles(const float* in, float* out, float scale) {
  __shared__ alignas(32) Stored factors[2][1024];
  __shared__ alignas(32) Sum sums[256];
  for (int i = threadIdx.x; i < 2048; i += 256) {
    factors[i / 1024][i % 1024] = Stored(scale * (in[(7 * i + blockIdx.x) % 1021] - 0.4f));
  }
  sums[threadIdx.x] = Sum(scale * in[threadIdx.x]);
  __syncthreads();
  if (threadIdx.x < 32) {
    wmma::fragment<wmma::matrix_a, M, N, K, Factor, LeftLayout> left;
    wmma::fragment<wmma::matrix_b, M, N, K, Factor, RightLayout> right;
    wmma::fragment<wmma::accumulator, M, N, K, Sum> sum;
    wmma::load_matrix_sync(left, factors[0], 32);
    wmma::load_matrix_sync(right, factors[1], 32);
    wmma::load_matrix_sync(sum, sums, N, wmma::mem_row_major);
    wmma::mma_sync(sum, left, right, sum);
    wmma::store_matrix_sync(sums, sum, M, wmma::mem_col_major);
  }
  __syncthreads();
  out[thread_index()] = float(sums[threadIdx.x]);
}

using Rows = wmma::row_major;
using Columns = wmma::col_major;

KERNEL tall_tiles_of_halves(const float* in, float* out, int n) {
  multiply_tiles<__half, __half, float, 32, 8, 16, Columns, Rows>(in, out, 3);
}

KERNEL wide_tiles_summed_in_halves(const float* in, float* out, int n) {
  multiply_tiles<__half, __half, __half, 8, 32, 16, Rows, Rows>(in, out, 3);
}

KERNEL tiles_of_bfloats(const float* in, float* out, int n) {
  multiply_tiles<__nv_bfloat16, __nv_bfloat16, float, 16, 16, 16, Rows, Columns>(in, out, 3);
}

KERNEL tiles_of_tensor_floats(const float* in, float* out, int n) {
  multiply_tiles<wmma::precision::tf32, float, float, 16, 16, 8, Rows, Columns>(in, out, 3);
}

KERNEL tiles_of_bytes(const float* in, float* out, int n) {
  multiply_tiles<signed char, signed char, int, 16, 16, 16, Rows, Columns>(in, out, 200);
}

KERNEL tiles_of_doubles(const float* in, float* out, int n) {
  multiply_tiles<double, double, double, 8, 8, 4, Rows, Columns>(in, out, 3);
}

KERNEL product_in_assembly(const float* in, float* out, int n) {
  __shared__ alignas(16) __half halves[256];
  halves[threadIdx.x] = __float2half(in[thread_index()] - 0.5f);
  __syncthreads();
  const auto row = unsigned(__cvta_generic_to_shared(halves + threadIdx.x % 32 * 8));
  unsigned a[4];
  unsigned b[2];
  float d[4] = {in[threadIdx.x], 0, 1, 0};
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(a[0]), "=r"(a[1]), "=r"(a[2]), "=r"(a[3])
               : "r"(row));
  asm volatile("ldmatrix.sync.aligned.m8n8.x2.trans.shared.b16 {%0, %1}, [%2];" : "=r"(b[0]), "=r"(b[1]) : "r"(row));
  asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, "
      "%3};"
      : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])
      : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]));
  out[thread_index()] = d[threadIdx.x / 32 % 4];
}
