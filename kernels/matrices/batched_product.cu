// Many small products in one launch. cuBLAS's batched calls choose their algorithm by the number of items, so an item's
// bits would depend on the size of its batch; here every element is one chain of fused multiply-adds, in order.
//
// A block computes one square tile of one item, a thread Span x Span elements of it, from slabs of both operands in
// shared memory. Small items are bound by memory bandwidth, larger ones by shared memory's.
#include "kernels/matrices/batched_product.h"

namespace belay::kernels {

constexpr u32 kSlabDepth = 16;

// Fetches matrix(first + i, first_k + k) into slab[k][i], with zeros beyond its edges.
template <class T, u32 Edge>
__device__ void fetch_slab(Computed<T> (&slab)[kSlabDepth][Edge + 1], Strided<const T> matrix, u64 first, u64 extent,
                           u64 first_k, u64 depth) {
  const bool depth_is_contiguous = matrix.column_stride == 1;
  for (u32 index = threadIdx.x; index < Edge * kSlabDepth; index += kBatchThreads) {
    const u32 i = depth_is_contiguous ? index / kSlabDepth : index % Edge;
    const u32 k = depth_is_contiguous ? index % kSlabDepth : index / Edge;
    slab[k][i] = first + i < extent && first_k + k < depth ? matrix(first + i, first_k + k) : T{};
  }
}

template <class T, class Result, u32 Span>
__global__ void __launch_bounds__(kBatchThreads) multiply_batch(const BatchArguments<T, Result> batch) {
  using Number = Computed<T>;
  constexpr u32 kEdge = Span * kBatchBlockEdge;
  __shared__ Number left_slab[kSlabDepth][kEdge + 1];
  __shared__ Number right_slab[kSlabDepth][kEdge + 1];

  const u32 tiles_across = (batch.columns + kEdge - 1) / kEdge;
  const u32 tiles = tiles_across * ((batch.rows + kEdge - 1) / kEdge);
  const u32 item = blockIdx.x / tiles;
  const u64 top = u64{blockIdx.x % tiles / tiles_across} * kEdge;
  const u64 side = u64{blockIdx.x % tiles % tiles_across} * kEdge;
  const u32 y = threadIdx.x / kBatchBlockEdge;
  const u32 x = threadIdx.x % kBatchBlockEdge;
  const Strided<const T> right = batch.right[item];

  Number sums[Span][Span] = {};
  for (u64 first_k = 0; first_k < batch.depth; first_k += kSlabDepth) {
    fetch_slab<T, kEdge>(left_slab, batch.left[item], top, batch.rows, first_k, batch.depth);
    fetch_slab<T, kEdge>(right_slab, {right.data, right.column_stride, right.row_stride}, side, batch.columns, first_k,
                         batch.depth);
    __syncthreads();
#pragma unroll
    for (u32 k = 0; k < kSlabDepth; ++k) {
#pragma unroll
      for (u32 i = 0; i < Span * Span; ++i) {
        Number& sum = sums[i / Span][i % Span];
        sum = fma(left_slab[k][y + i / Span * kBatchBlockEdge], right_slab[k][x + i % Span * kBatchBlockEdge], sum);
      }
    }
    __syncthreads();
  }

#pragma unroll
  for (u32 i = 0; i < Span * Span; ++i) {
    const u64 row = top + y + i / Span * kBatchBlockEdge;
    const u64 column = side + x + i % Span * kBatchBlockEdge;
    if (row < batch.rows && column < batch.columns) {
      Result& element = batch.target[item](row, column);
      const Number product = batch.alpha * sums[i / Span][i % Span];
      element = Result(batch.beta == 0 ? product : fma(batch.beta, Number(element), product));
    }
  }
}

}  // namespace belay::kernels
