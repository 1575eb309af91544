// The CPU's inner loop for Levenshtein: one text against a group of patterns, a pattern in each SIMD lane.
#pragma once

#include <cstddef>
#include <cstdint>

#include "cpu/instruction_set.h"

namespace belay::similarity {

// A group is four of the widest vectors, which is enough independent work to hide each step's latency.
template <class Word>
inline constexpr size_t kGroupLanes = 256 / sizeof(Word);

// Patterns of several words have that independence between their words.
inline constexpr size_t kLongGroupLanes = 8;

template <class Word>
struct LaneJob {
  const Word* masks;         // [row][word][lane]
  const Word* first_column;  // [word][lane]
  size_t words;

  const uint8_t* text;  // see kernels::EncodedTexts
  size_t text_length;
  size_t digits;

  Word* columns;    // scratch for patterns of several words: [word][plus, minus][lane]
  Word* distances;  // [lane]
};

struct MyersFunctions {
  void (*up_to_32)(const LaneJob<uint32_t>&);
  void (*up_to_64)(const LaneJob<uint64_t>&);
  void (*longer)(const LaneJob<uint64_t>&);
};

BELAY_SIMD_TABLE(MyersFunctions, myers_functions)

}  // namespace belay::similarity
