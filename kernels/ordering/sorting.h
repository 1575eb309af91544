// The order of elements, and the arguments of the kernels that sort and select by it. Those only move elements, so each
// serves every type of one width: its Word is the unsigned type of that width.
#pragma once

#include "kernels/common/common.h"

namespace belay::kernels {

// Maps an element's bits to an unsigned key, such that the wanted order is that of rising keys. -0 and +0 get the same
// key, and every NaN gets the greatest.
struct SortKey {
  u64 flip;      // the bits to invert; of a float, at most the sign
  u64 infinity;  // its bits, or 0 for integers

  template <class Word>
  BELAY_SHARED Word operator()(Word bits) const {
    constexpr auto kSign = static_cast<Word>(Word{1} << (8 * sizeof(Word) - 1));
    const auto flipped = static_cast<Word>(bits ^ static_cast<Word>(flip));
    const auto size = static_cast<Word>(bits & (kSign - 1));
    // kSign - size or kSign + size, with no branch for the host to mispredict.
    const auto is_negative = static_cast<Word>(0 - (flipped >> (8 * sizeof(Word) - 1)));
    const auto of_number = static_cast<Word>(kSign + ((size ^ is_negative) - is_negative));
    const auto of_float = static_cast<Word>(size > static_cast<Word>(infinity) ? ~Word{0} : of_number);
    return static_cast<Word>(infinity) == 0 ? flipped : of_float;
  }

  // The bits of an element that nothing comes after.
  template <class Word>
  [[nodiscard]] BELAY_SHARED Word last() const {
    return static_cast<Word>(infinity == 0 ? ~flip : ~u64{0});
  }
};

// Positions differ, so any algorithm that orders these is stable.
template <class Word>
struct Entry {
  Word key;
  u32 position;

  BELAY_SHARED static Entry none() { return {static_cast<Word>(~Word{0}), ~u32{0}}; }

  BELAY_SHARED bool operator<(const Entry& other) const {
    if constexpr (sizeof(Word) <= sizeof(u32)) {
      return (u64{key} << 32 | position) < (u64{other.key} << 32 | other.position);
    } else {
      return key < other.key || (key == other.key && position < other.position);
    }
  }
};

// Rows, each contiguous. The stride is in elements.
struct Lines {
  void* data;
  u64 stride;

  template <class T>
  [[nodiscard]] BELAY_SHARED T* at(u64 line) const {
    return static_cast<T*>(data) + line * stride;
  }
};

// Asks for the first `kept` elements of each line, in order.
struct Sorting {
  Lines source;
  Lines values;   // either of these may be null
  Lines indices;  // i64
  u64 lines;
  u32 length;
  u32 kept;
  SortKey key;

  template <class Word>
  BELAY_SHARED void put(u64 line, u64 place, u32 position) const {
    put(line, place, source.at<Word>(line)[position], position);
  }

  template <class Word>
  BELAY_SHARED void put(u64 line, u64 place, Word bits, u32 position) const {
    if (values.data != nullptr) {
      values.at<Word>(line)[place] = bits;
    }
    if (indices.data != nullptr) {
      indices.at<i64>(line)[place] = position;
    }
  }
};

inline constexpr u32 kMaxPicked = 32;
inline constexpr u32 kPickThreads = 256;

// The same for each segment of a line, where few are kept. A segment's results follow those of the one before.
struct Picking {
  Sorting sorting;
  u32 segment_length;
  u32 segments;
  u32 lanes;  // that share a segment on a GPU: a power of two, at most a warp
};

inline constexpr u32 kBlockSortThreads = 512;
inline constexpr u32 kMaxBlockSortSlots = 4096;

struct BlockSortArguments {
  Sorting sorting;
  u32 line_bits;  // a line takes 2^line_bits slots
  u32 slots;      // of a block: a power of two
};

inline constexpr u32 kDigitBits = 8;
inline constexpr u32 kDigitValues = 1U << kDigitBits;

// One pass of a least-significant-digit radix sort: a stable sort by one digit of the keys. Elements carry their
// positions along if the last pass is to store indices.
struct RadixPass {
  Sorting sorting;       // only the last pass has indices, or keeps less than all
  const u32* positions;  // null in the first pass
  u32* next_positions;   // null in the last
  u32 number;

  template <class Word>
  [[nodiscard]] BELAY_SHARED u32 digit_of(Word bits) const {
    return static_cast<u32>(sorting.key(bits) >> (number * kDigitBits)) % kDigitValues;
  }

  [[nodiscard]] BELAY_SHARED bool has_positions() const {
    return next_positions != nullptr || sorting.indices.data != nullptr;
  }

  [[nodiscard]] BELAY_SHARED u32 position_at(u64 line, u32 place) const {
    return positions == nullptr ? place : positions[line * sorting.length + place];
  }

  template <class Word>
  BELAY_SHARED void put_value(u64 line, u32 place, Word bits) const {
    if (sorting.values.data != nullptr && place < sorting.kept) {
      sorting.values.at<Word>(line)[place] = bits;
    }
  }

  BELAY_SHARED void put_position(u64 line, u32 place, u32 position) const {
    if (next_positions != nullptr) {
      next_positions[line * sorting.length + place] = position;
    } else if (place < sorting.kept) {
      sorting.indices.at<i64>(line)[place] = position;
    }
  }
};

inline constexpr u32 kRadixThreads = 384;

template <class Word>
inline constexpr u32 kRadixItems = sizeof(Word) <= sizeof(u32) ? 16 : 10;  // of a thread

template <class Word>
inline constexpr u32 kRadixTile = kRadixThreads * kRadixItems<Word>;

// All of this memory starts as zeros.
struct RadixArguments {
  RadixPass pass;
  u32 passes;
  u32 tiles;      // of a line
  u32* counts;    // [line][pass][digit]
  u32* tickets;   // [pass]
  u64* progress;  // [line][tile][digit]
};

}  // namespace belay::kernels
