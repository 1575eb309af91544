// The CPU's inner loops for strings: one text against a group of patterns, a pattern in each SIMD lane.
#pragma once

#include <cstddef>
#include <cstdint>

#include "backends/cpu/instruction_set.h"
#include "kernels/similarity/edit_column.h"

namespace belay::similarity {

// A group is four of the widest vectors, which is enough independent work to hide each step's latency.
template <class Word>
inline constexpr size_t kGroupLanes = 256 / sizeof(Word);

// Long patterns have that independence between their words.
inline constexpr size_t kLongGroupLanes = 8;

// The most that a long pattern's column takes, in words for each word of the pattern.
inline constexpr size_t kColumnWords = 4;

template <class Word>
struct LaneText {
  const Word* masks;  // [row][word][lane]
  size_t words;

  const uint8_t* text;  // see kernels::EncodedTexts
  size_t length;
  size_t digits;
};

template <class Word>
struct EditJob {
  LaneText<Word> text;
  kernels::Edits edits;
  const Word* rows;  // the patterns' bits: [word][lane]
  Word* columns;     // aligned scratch for long patterns
  Word* distances;   // [lane]
};

// Each array is [lane].
template <class Word>
struct JaroJob {
  LaneText<Word> text;
  const Word* window_bits;  // see kernels::JaroWindow
  const Word* window_growth;
  Word* matched;
  Word* differing;
};

inline constexpr size_t kSieveLanes = 1024;
inline constexpr size_t kSieveWords = kSieveLanes / 64;
inline constexpr size_t kMostSievePositions = 128;
inline constexpr size_t kSieveClasses = 128;
inline constexpr size_t kSieveCounterBits = 5;
inline constexpr uint32_t kMostSieveMisses = (1U << kSieveCounterBits) - 1;

// Keeps the letters of one alphabet apart, and all others apart from ASCII's.
[[gnu::always_inline]] inline size_t sieve_class(uint32_t code_point) {
  return code_point % (kSieveClasses / 2) + (code_point < 128 ? 0 : kSieveClasses / 2);
}

// See Sieve. The text's symbol i may match one of its class at i + some move. Those that match none are misses.
struct SieveJob {
  const uint64_t* planes;  // [class][position][word]
  size_t positions;
  const uint32_t* text;
  int64_t length;
  int64_t least_move;
  int64_t most_move;
  uint32_t most_misses;
  uint64_t* survivors;  // [word]
};

struct LaneFunctions {
  // These return the least of the distances.
  uint32_t (*edits_up_to_16)(const EditJob<uint16_t>&);
  uint32_t (*edits_up_to_32)(const EditJob<uint32_t>&);
  uint32_t (*edits_up_to_64)(const EditJob<uint64_t>&);
  uint32_t (*edits_up_to_128)(const EditJob<uint64_t>&);
  uint32_t (*edits_of_longer)(const EditJob<uint64_t>&);

  void (*jaro_up_to_32)(const JaroJob<uint32_t>&);
  void (*jaro_up_to_64)(const JaroJob<uint64_t>&);

  void (*sift)(const SieveJob&);
};

BELAY_SIMD_TABLE(LaneFunctions, lane_functions)

}  // namespace belay::similarity
