// Selects the first few of each segment. A few lanes share a segment, and go over it once for each element that they
// keep. The first pass is memory-bound, and the others read from the cache.
#include "kernels/common/values.h"
#include "kernels/ordering/sorting.h"

namespace belay::kernels {

// Calls visit(bits, position) for a lane's share of [begin, end), in rising order.
template <class Word, class Visitor>
__device__ __forceinline__ void for_each_of_lane(Word* line, u32 begin, u32 end, u32 lanes, Visitor visit) {
  using Pack = Values<Word, 4>;
  constexpr u32 kLoads = 4;
  const u32 lane = threadIdx.x & (lanes - 1);
  const Pack* const packs = Pack::starting_at(line + begin);
  const u32 count = packs != nullptr ? (end - begin) / Pack::kWidth : 0;
  for (u32 first = lane; first < count; first += kLoads * lanes) {
    Pack loaded[kLoads];
#pragma unroll
    for (u32 load = 0; load < kLoads; ++load) {
      loaded[load] = packs[lesser(first + load * lanes, count - 1)];
    }
#pragma unroll
    for (u32 load = 0; load < kLoads; ++load) {
      if (const u32 pack = first + load * lanes; pack < count) {
#pragma unroll
        for (u32 index = 0; index < Pack::kWidth; ++index) {
          visit(loaded[load].at[index], begin + pack * Pack::kWidth + index);
        }
      }
    }
  }
#pragma unroll 4
  for (u32 position = begin + count * Pack::kWidth + lane; position < end; position += lanes) {
    visit(line[position], position);
  }
}

// Every one of the lanes gets it.
template <class Word>
__device__ Entry<Word> least_across(u32 lanes, Entry<Word> least) {
  for (u32 distance = lanes / 2; distance > 0; distance /= 2) {
    const Word key = __shfl_xor_sync(~0U, least.key + 0U, distance);
    least = lesser(least, {key, __shfl_xor_sync(~0U, least.position, distance)});
  }
  return least;
}

// It orders and stores value_of(bits, line, position) in place of each element.
template <class Word, class ValueOf>
__device__ void pick_by(const Picking& picking, ValueOf value_of) {
  const Sorting& sorting = picking.sorting;
  const u64 item = grid_thread_index() >> (__ffs(picking.lanes) - 1);
  const u64 line = picking.segments == 1 ? item : item / picking.segments;
  const u32 segment = item - line * picking.segments;
  const u32 begin = segment * picking.segment_length;
  const u32 end = line < sorting.lines ? lesser(begin + picking.segment_length, sorting.length) : begin;
  Word* const source = sorting.source.at<Word>(line);

  // If every key is the last possible, no lane finds a lesser one, and the first element is the answer.
  Entry<Word> kept{Entry<Word>::none().key, begin};
  for_each_of_lane(source, begin, end, picking.lanes, [&](Word bits, u32 position) {
    const Word key = sorting.key(value_of(bits, line, position));
    kept = key < kept.key ? Entry<Word>{key, position} : kept;
  });
  for (u32 place = 0;;) {
    kept = least_across(picking.lanes, kept);
    if (end != begin && (threadIdx.x & (picking.lanes - 1)) == 0) {
      sorting.put(line, u64{segment} * sorting.kept + place, value_of(source[kept.position], line, kept.position),
                  kept.position);
    }
    if (++place == sorting.kept) {
      return;
    }
    const Entry<Word> before = kept;
    kept = Entry<Word>::none();
    for_each_of_lane(source, begin, end, picking.lanes, [&](Word bits, u32 position) {
      const Entry<Word> entry{sorting.key(value_of(bits, line, position)), position};
      kept = before < entry && entry < kept ? entry : kept;
    });
  }
}

}  // namespace belay::kernels
