// Sorts and selects within lines that one block or one warp can take by itself.
#include "kernels/ordering/pick.cu"

namespace belay::kernels {

// Batcher's bitonic network, on as many lines as fill a block's slots, with a thread for each pair. Bound by shared
// memory's bandwidth.
template <class Word>
__global__ void __launch_bounds__(kBlockSortThreads) sort_in_block(const BlockSortArguments arguments) {
  __shared__ Word keys[kMaxBlockSortSlots];
  __shared__ u16 positions[kMaxBlockSortSlots];
  const auto& [sorting, line_bits, slots] = arguments;
  const u32 line_slots = 1U << line_bits;
  const u64 first_line = u64{blockIdx.x} * (slots >> line_bits);

  for (u32 slot = threadIdx.x; slot < slots; slot += kBlockSortThreads) {
    const u64 line = first_line + (slot >> line_bits);
    const u32 position = slot & (line_slots - 1);
    const bool exists = line < sorting.lines && position < sorting.length;
    keys[slot] = exists ? sorting.key(sorting.source.template at<Word>(line)[position]) : Entry<Word>::none().key;
    positions[slot] = position;
  }
  __syncthreads();

  for (u32 run = 2; run <= line_slots; run *= 2) {
    for (u32 distance = run / 2; distance > 0; distance /= 2) {
      for (u32 pair = threadIdx.x; pair < slots / 2; pair += kBlockSortThreads) {
        const u32 low = 2 * pair - (pair & (distance - 1));
        const u32 high = low + distance;
        const Entry<Word> a{keys[low], positions[low]};
        const Entry<Word> b{keys[high], positions[high]};
        if ((b < a) == ((low & run & (line_slots - 1)) == 0)) {
          keys[low] = b.key;
          keys[high] = a.key;
          positions[low] = b.position;
          positions[high] = a.position;
        }
      }
      // Pairs at most a warp apart stay within their warp's slots.
      const u32 next_distance = distance > 1 ? distance / 2 : run;
      greater(distance, next_distance) > kWarpThreads ? __syncthreads() : __syncwarp();
    }
  }
  __syncthreads();

  for (u32 slot = threadIdx.x; slot < slots; slot += kBlockSortThreads) {
    const u64 line = first_line + (slot >> line_bits);
    if (const u32 place = slot & (line_slots - 1); line < sorting.lines && place < sorting.kept) {
      sorting.template put<Word>(line, place, positions[slot]);
    }
  }
}

template <class Word>
__global__ void __launch_bounds__(kPickThreads) pick(const Picking picking) {
  pick_by<Word>(picking, [](Word bits, u64, u32) { return bits; });
}

}  // namespace belay::kernels
