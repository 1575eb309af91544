#pragma once

#include "kernels/common.h"
#include "kernels/pair_sinks.h"
#include "kernels/strings.h"

namespace belay::kernels {

inline constexpr u32 kEncodeThreads = 256;
inline constexpr u32 kLevenshteinThreads = 256;

// What a lane holds of each row of the mask table: four patterns of up to 32 symbols, two of 64, or one stripe of 128.
inline constexpr u32 kLaneBits = 128;
inline constexpr u32 kMaskRowBytes = kWarpThreads * kLaneBits / 8;

// Texts are the left strings and patterns the right ones.
struct Texts {
  const StringExtent* extents;
  u32 count;
  u32 first_quad;  // the quad that `rows` starts with
  const u8* rows;  // see EncodedTexts
};

struct Patterns {
  DeviceStrings strings;
  Alphabet alphabet;
  const u32* indices;  // those of one length class
  u32 count;
};

template <class Sink>
struct LevenshteinArguments {
  Texts texts;
  Patterns patterns;
  Sink sink;
  u32 texts_per_block;
  u32 groups;  // of as many patterns as a warp holds

  // For striped patterns only: a byte for each group, quad of text and lane.
  u8* carries;
  u64 text_quads;
};

}  // namespace belay::kernels
