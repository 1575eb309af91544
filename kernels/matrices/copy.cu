// Copies between matrices with different strides. Both kernels are bound by memory bandwidth, and loop over the grid.
#include "kernels/matrices/copy.h"

namespace belay::kernels {

// A thread per element, for a source whose rows are contiguous too, or that is too thin to tile.
template <class T>
__global__ void __launch_bounds__(kCopyThreads) copy_elements(const CopyArguments<T> copy) {
  for (u64 index = grid_thread_index(); index < copy.rows * copy.columns; index += grid_threads()) {
    const u64 row = index / copy.columns;
    const u64 column = index - row * copy.columns;
    copy.target(row, column) = copy.source(row, column);
  }
}

// A block per square tile, transposed in shared memory so that a warp reads down a column and writes along a row.
template <class T>
__global__ void __launch_bounds__(kCopyThreads) copy_transposing(const CopyArguments<T> copy) {
  constexpr u32 kWarps = kCopyThreads / kWarpThreads;
  __shared__ T tile[kCopyTileEdge][kCopyTileEdge + 1];  // padded, so that a column spans all banks

  const u64 tiles_across = (copy.columns + kCopyTileEdge - 1) / kCopyTileEdge;
  const u64 tiles = tiles_across * ((copy.rows + kCopyTileEdge - 1) / kCopyTileEdge);
  const u32 lane = lane_index();
  for (u64 index = blockIdx.x; index < tiles; index += gridDim.x) {
    const u64 top = index / tiles_across * kCopyTileEdge;
    const u64 left = index % tiles_across * kCopyTileEdge;
    for (u32 column = warp_index(); column < kCopyTileEdge; column += kWarps) {
      if (top + lane < copy.rows && left + column < copy.columns) {
        tile[lane][column] = copy.source(top + lane, left + column);
      }
    }
    __syncthreads();
    for (u32 row = warp_index(); row < kCopyTileEdge; row += kWarps) {
      if (top + row < copy.rows && left + lane < copy.columns) {
        copy.target(top + row, left + lane) = tile[row][lane];
      }
    }
    __syncthreads();
  }
}

}  // namespace belay::kernels
