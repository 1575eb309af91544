// The arguments of the kernels that compare strings symbol by symbol. Texts are the left strings, and patterns the
// right.
#pragma once

#include "kernels/common/common.h"
#include "kernels/similarity/jaro.h"
#include "kernels/similarity/selection.h"
#include "kernels/similarity/strings.h"

namespace belay::kernels {

inline constexpr u32 kEncodeThreads = 256;
inline constexpr u32 kBitParallelThreads = 256;

// What a lane holds of each row of the mask table: four patterns of up to 32 symbols, two of 64, or 128 symbols of one.
inline constexpr u32 kLaneBits = 128;
inline constexpr u32 kMaskRowBytes = kWarpThreads * kLaneBits / 8;

struct StringSide {
  StringList strings;
  const u32* code_points;
  const Bigrams* bigrams;  // by index

  [[nodiscard]] BELAY_SHARED Symbols symbols(const Profile& string) const {
    return {code_points + u64{string.first} * kQuadSymbols, string.length};
  }
};

struct Texts : StringSide {
  u32 first_quad;  // the quad that `rows` starts with
  const u8* rows;  // see EncodedTexts
};

struct Patterns : StringSide {
  Alphabet alphabet;
};

template <class Sink>
struct BitParallelArguments {
  Texts texts;
  Patterns patterns;  // those of one length class
  Selection selection;
  Sink sink;
  u32 groups;  // of as many patterns as a warp holds
  u32 splits;  // how many blocks share a group's texts

  bool favours_prefix;  // for Jaro

  // For striped patterns: a word for each group, quad of text, and pattern of the group.
  u16* carries;
  u64 text_quads;
};

}  // namespace belay::kernels
