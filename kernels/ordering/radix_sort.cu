// A radix sort that reads and writes each element once for each digit: Adinets and Merrill, "Onesweep: a faster least
// significant digit radix sort for GPUs" (2022). One kernel makes the histograms of all digits, and then one launch for
// each digit moves the elements. Both work on a tile of a line at a time. The second is limited about equally by
// ranking and by memory bandwidth.
#include "kernels/ordering/sorting.h"

namespace belay::kernels {

constexpr u32 kRadixWarps = kRadixThreads / kWarpThreads;

// Loads a thread's elements, which lie a warp apart. Those beyond the line sort last.
template <class Word>
__device__ void load_items(Word (&items)[kRadixItems<Word>], const Sorting& sorting, u64 line, u32 first, u32 size) {
  const u32 own = warp_index() * kWarpThreads * kRadixItems<Word> + lane_index();
  const Word* const source = sorting.source.at<Word>(line) + first + own;
#pragma unroll
  for (u32 item = 0; item < kRadixItems<Word>; ++item) {
    items[item] = own + item * kWarpThreads < size ? source[item * kWarpThreads] : sorting.key.last<Word>();
  }
}

// A line's blocks take its tiles in turn. Padding counts as the greatest digit, so it moves no digit's start.
template <class Word>
__global__ void __launch_bounds__(kRadixThreads) count_digits(const RadixArguments arguments) {
  __shared__ u32 counts[sizeof(Word) * kDigitValues];
  const Sorting& sorting = arguments.pass.sorting;
  const u32 blocks_per_line = gridDim.x / sorting.lines;
  const u64 line = blockIdx.x / blocks_per_line;
  for (u32 index = threadIdx.x; index < sizeof(Word) * kDigitValues; index += kRadixThreads) {
    counts[index] = 0;
  }
  __syncthreads();

  for (u32 tile = blockIdx.x % blocks_per_line; tile < arguments.tiles; tile += blocks_per_line) {
    Word items[kRadixItems<Word>];
    load_items(items, sorting, line, tile * kRadixTile<Word>, sorting.length - tile * kRadixTile<Word>);
#pragma unroll
    for (const Word item : items) {
      const Word key = sorting.key(item);
#pragma unroll
      for (u32 pass = 0; pass < sizeof(Word); ++pass) {
        if (pass < arguments.passes) {
          atomicAdd(&counts[pass * kDigitValues + u32(key >> (pass * kDigitBits)) % kDigitValues], 1);
        }
      }
    }
  }
  __syncthreads();

  for (u32 index = threadIdx.x; index < arguments.passes * kDigitValues; index += kRadixThreads) {
    if (counts[index] != 0) {
      atomicAdd(&arguments.counts[line * arguments.passes * kDigitValues + index], counts[index]);
    }
  }
}

// The sum of the earlier threads' values. The whole block calls this, and only its first kDigitValues threads count.
__device__ u32 sum_of_lower_digits(u32 value, u32 (&of_warps)[kRadixWarps]) {
  u32 sum = value;
#pragma unroll
  for (u32 distance = 1; distance < kWarpThreads; distance *= 2) {
    const u32 below = __shfl_up_sync(~0U, sum, distance);
    sum += lane_index() >= distance ? below : 0;
  }
  if (lane_index() == kWarpThreads - 1) {
    of_warps[warp_index()] = sum;
  }
  __syncthreads();
#pragma unroll
  for (u32 warp = 0; warp < kDigitValues / kWarpThreads - 1; ++warp) {
    sum += warp < warp_index() ? of_warps[warp] : 0;
  }
  return sum - value;
}

// The lanes that have the same digit. The match instruction is slower where there are many distinct digits.
__device__ __forceinline__ u32 lanes_with(u32 digit) {
  u32 lanes = ~0U;
#pragma unroll
  for (u32 bit = 0; bit < kDigitBits; ++bit) {
    u32 agreeing;  // left to itself the compiler tests the bit twice
    asm volatile(
        "{ .reg .pred set; and.b32 %0, %1, %2; setp.ne.u32 set, %0, 0; vote.sync.ballot.b32 %0, set, 0xffffffff; "
        "@!set not.b32 %0, %0; }"
        : "=r"(agreeing)
        : "r"(digit), "r"(1U << bit));
    lanes &= agreeing;
  }
  return lanes;
}

// How a tile learns where its elements of one digit go: Merrill and Garland, "Single-pass parallel prefix scan with
// decoupled look-back" (2016). Each tile publishes its own count at once, and the end of its place when it knows that.
// A word holds the number and its stage together, so no fence is needed, and stages rise from pass to pass, so the
// words are zeroed only once.
class LookBack {
 public:
  __device__ LookBack(u64* own_word, u32 pass) : word_(own_word), counted_(u64{2 * pass + 1} << 32) {}

  __device__ void publish_count(u32 count) const { *word_ = counted_ | count; }
  __device__ void publish_end(u32 end) const { *word_ = placed() | end; }

  // Tiles are taken in the order in which blocks start, so those that this waits for are running.
  __device__ u32 find_start(u32 tile) const {
    constexpr u32 kWindow = 4;
    u32 start = 0;
    for (u32 back = 1;;) {
      u64 words[kWindow];
#pragma unroll
      for (u32 step = 0; step < kWindow; ++step) {
        words[step] = *(word_ - u64{lesser(back + step, tile)} * kDigitValues);
      }
#pragma unroll
      for (const u64 word : words) {
        if (word < counted_) {
          break;
        }
        start += u32(word);
        ++back;
        if (word >= placed()) {
          return start;
        }
      }
    }
  }

 private:
  __device__ u64 placed() const { return counted_ + (u64{1} << 32); }

  volatile u64* word_;
  u64 counted_;
};

// A block sorts its tile in shared memory, so that elements of one digit leave it side by side.
template <class Word, bool WithPositions>
__global__ void __launch_bounds__(kRadixThreads, WithPositions ? 2 : 3) sort_by_digit(const RadixArguments arguments) {
  constexpr u32 kItems = kRadixItems<Word>;
  __shared__ union {
    Word items[kRadixTile<Word>];
    u32 positions[WithPositions ? kRadixTile<Word> : 1];
  } sorted;
  __shared__ u32 next_slots[kRadixWarps][kDigitValues];
  __shared__ u32 slot_to_place[kDigitValues];
  __shared__ u32 scratch[2][kRadixWarps];
  __shared__ u32 ticket;

  const RadixPass& pass = arguments.pass;
  if (threadIdx.x == 0) {
    ticket = atomicAdd(&arguments.tickets[pass.number], 1);
  }
  u32(&own_slots)[kDigitValues] = next_slots[warp_index()];
#pragma unroll
  for (u32 digit = 0; digit < kDigitValues; digit += kWarpThreads) {
    own_slots[digit + lane_index()] = 0;
  }
  __syncthreads();
  const u64 line = ticket / arguments.tiles;
  const u32 tile = ticket % arguments.tiles;
  const u32 first = tile * kRadixTile<Word>;
  const u32 size = lesser(pass.sorting.length - first, kRadixTile<Word>);

  // Each warp counts its digits.
  Word items[kItems];
  u32 digits[(kItems + 3) / 4] = {};  // a byte each
  load_items(items, pass.sorting, line, first, size);
#pragma unroll
  for (u32 item = 0; item < kItems; ++item) {
    const u32 digit = pass.digit_of(items[item]);
    digits[item / 4] |= digit << (item % 4 * kDigitBits);
    atomicAdd(&own_slots[digit], 1);
  }
  __syncthreads();

  // A thread for each digit turns the counts into each warp's first slot.
  const bool has_digit = threadIdx.x < kDigitValues;
  const LookBack look_back(arguments.progress + u64{ticket} * kDigitValues + threadIdx.x, pass.number);
  u32 count = 0;
  if (has_digit) {
#pragma unroll
    for (const auto& of_warp : next_slots) {
      count += of_warp[threadIdx.x];
    }
  }
  u32 start = 0;
  if (tile == 0) {
    const u32* const totals = arguments.counts + (line * arguments.passes + pass.number) * kDigitValues;
    start = sum_of_lower_digits(has_digit ? totals[threadIdx.x] : 0, scratch[0]);
  }
  if (has_digit) {
    tile == 0 ? look_back.publish_end(start + count) : look_back.publish_count(count);
  }
  const u32 first_slot = sum_of_lower_digits(count, scratch[1]);
  if (has_digit) {
    u32 slot = first_slot;
#pragma unroll
    for (auto& of_warp : next_slots) {
      const u32 counted = of_warp[threadIdx.x];
      of_warp[threadIdx.x] = slot;
      slot += counted;
    }
  }
  __syncthreads();

  // The lanes with one digit take consecutive slots, which the last of them reserves.
  u32 slots[kItems];
#pragma unroll
  for (u32 item = 0; item < kItems; ++item) {
    const u32 digit = digits[item / 4] >> (item % 4 * kDigitBits) & (kDigitValues - 1);
    const u32 peers = lanes_with(digit);
    const u32 leader = kWarpThreads - 1 - __clz(peers);
    const u32 rank = __popc(peers & ((1U << lane_index()) - 1));
    const u32 reserved = lane_index() == leader ? atomicAdd(&own_slots[digit], rank + 1) : 0;
    slots[item] = __shfl_sync(~0U, reserved, leader) + rank;
    sorted.items[slots[item]] = items[item];
  }

  if (has_digit) {
    if (tile > 0) {
      start = look_back.find_start(tile);
      look_back.publish_end(start + count);
    }
    slot_to_place[threadIdx.x] = start - first_slot;
  }
  __syncthreads();

  u32 places[kItems];
#pragma unroll
  for (u32 item = 0; item < kItems; ++item) {
    const u32 slot = item * kRadixThreads + threadIdx.x;
    const Word bits = sorted.items[slot];
    places[item] = slot_to_place[pass.digit_of(bits)] + slot;
    if (slot < size) {
      pass.put_value(line, places[item], bits);
    }
  }

  if constexpr (WithPositions) {
    u32 positions[kItems];
#pragma unroll
    for (u32 item = 0; item < kItems; ++item) {
      const u32 own = (warp_index() * kItems + item) * kWarpThreads + lane_index();
      positions[item] = own < size ? pass.position_at(line, first + own) : 0;
    }
    __syncthreads();
#pragma unroll
    for (u32 item = 0; item < kItems; ++item) {
      sorted.positions[slots[item]] = positions[item];
    }
    __syncthreads();
#pragma unroll
    for (u32 item = 0; item < kItems; ++item) {
      if (const u32 slot = item * kRadixThreads + threadIdx.x; slot < size) {
        pass.put_position(line, places[item], sorted.positions[slot]);
      }
    }
  }
}

}  // namespace belay::kernels
