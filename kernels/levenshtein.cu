// Levenshtein distances between all texts and all patterns of one length class.
//
// A block takes one group of patterns and a run of texts. It builds the group's match masks in shared memory, as
// [row][lane], where each lane owns 128 bits of patterns. Its warps share that table and split the texts. A whole warp
// walks the same text, so nothing diverges, and one conflict-free 16-byte load feeds all of a lane's words. The bound
// is the integer unit: six logic operations for each 32 bits and text symbol.
#include "kernels/levenshtein.h"
#include "kernels/myers.h"

namespace belay::kernels {

constexpr u32 kWarps = kLevenshteinThreads / kWarpThreads;
constexpr u32 kNoPattern = ~0U;

template <class Word>
struct alignas(kLaneBits / 8) LaneWords {
  static constexpr u32 kBits = 8 * sizeof(Word);
  static constexpr u32 kCount = kLaneBits / kBits;
  Word words[kCount];
};

__device__ inline u32 count_bits(u32 word) { return __popc(word); }
__device__ inline u32 count_bits(u64 word) { return __popcll(word); }
__device__ inline u32 count_bits(u128 word) { return count_bits(u64(word)) + count_bits(u64(word >> 64)); }

// The patterns that one lane holds. Neighbouring lanes hold neighbouring patterns, so their results are stored
// together.
template <class Word>
struct LanePatterns {
  static constexpr u32 kCount = LaneWords<Word>::kCount;

  u32 index[kCount];
  StringExtent extent[kCount];

  __device__ LanePatterns(const Patterns& patterns, u32 group) {
#pragma unroll
    for (u32 slot = 0; slot < kCount; ++slot) {
      const u32 position = (group * kCount + slot) * kWarpThreads + lane_index();
      const bool exists = position < patterns.count;
      index[slot] = exists ? patterns.indices[position] : kNoPattern;
      extent[slot] = exists ? patterns.strings.extents[index[slot]] : StringExtent{};
    }
  }
};

// The block's match masks, for the word of each pattern that ends `symbols_after` symbols before the pattern does.
template <class Word, u32 Digits>
class MaskTable {
 public:
  using Masks = LaneWords<Word>;

  // Four symbols of a text.
  struct Quad {
    u32 rows[Digits];
  };

  // The whole block calls this.
  __device__ MaskTable(const Patterns& patterns, const LanePatterns<Word>& own, u32 symbols_after) {
    extern __shared__ uint4 shared[];
    for (u32 index = threadIdx.x; index < patterns.alphabet.mask_rows() * kWarpThreads; index += kLevenshteinThreads) {
      shared[index] = {};
    }
    __syncthreads();
    Masks* const lane = reinterpret_cast<Masks*>(shared) + lane_index();
#pragma unroll
    for (u32 slot = 0; slot < Masks::kCount; ++slot) {
      const u32* symbols = patterns.strings.code_points + u64{own.extent[slot].first_quad} * kQuadSymbols;
      const int position_of_bit_0 = int(own.extent[slot].length) - int(symbols_after + Masks::kBits);
      for (int bit = greater(-position_of_bit_0, 0) + warp_index(); bit < int(Masks::kBits); bit += kWarps) {
        patterns.alphabet.for_each_row(symbols[position_of_bit_0 + bit], [&](u32, u32 row) {
          atomicOr(reinterpret_cast<u32*>(&lane[row * kWarpThreads].words[slot]) + bit / 32, 1U << bit % 32);
        });
      }
    }
    __syncthreads();
    lane_ = lane;
  }

  __device__ Masks matches(const Quad& quad, u32 symbol) const {
    Masks masks = row(quad.rows[0], symbol);
#pragma unroll
    for (u32 digit = 1; digit < Digits; ++digit) {
      const Masks more = row(quad.rows[digit], symbol);
#pragma unroll
      for (u32 slot = 0; slot < Masks::kCount; ++slot) {
        masks.words[slot] &= more.words[slot];
      }
    }
    return masks;
  }

  // Calls visit(quad_index, quad, symbols) along a text, with `symbols` a constant 4 for all but the last quad.
  template <class Visitor>
  __device__ static void walk(const Texts& texts, StringExtent text, Visitor visit) {
    const Quad* quads = reinterpret_cast<const Quad*>(texts.rows);
    const u32 first = text.first_quad - texts.first_quad;
    const u32 last = first + text.length / kQuadSymbols;
    for (u32 index = first; index < last; ++index) {
      visit(index, quads[index], kQuadSymbols);
    }
    if (text.length % kQuadSymbols != 0) {
      visit(last, quads[last], text.length % kQuadSymbols);
    }
  }

 private:
  __device__ Masks row(u32 four_rows, u32 symbol) const {
    return lane_[(four_rows >> 8 * symbol & 0xFF) * kWarpThreads];
  }

  const Masks* lane_;
};

// This block's share of the work. Blocks that run together take the same texts, and so write the same result rows.
struct Share {
  u32 group;
  u32 first_text;  // this warp's; it takes every kWarps-th from there
  u32 end_text;

  template <class Sink>
  __device__ explicit Share(const LevenshteinArguments<Sink>& arguments) : group(blockIdx.x % arguments.groups) {
    const u32 first = blockIdx.x / arguments.groups * arguments.texts_per_block;
    first_text = first + warp_index();
    end_text = lesser(first + arguments.texts_per_block, arguments.texts.count);
  }
};

// For patterns that fit one Word.
template <class Word, u32 Digits, class Sink>
__global__ void __launch_bounds__(kLevenshteinThreads) levenshtein(const LevenshteinArguments<Sink> arguments) {
  using Table = MaskTable<Word, Digits>;
  constexpr u32 kSlots = LaneWords<Word>::kCount;

  if (__syncthreads_or(arguments.sink.has_given_up())) {
    return;
  }
  const Share share(arguments);
  const LanePatterns<Word> own(arguments.patterns, share.group);
  const Table table(arguments.patterns, own, 0);

  Word first_column[kSlots];
#pragma unroll
  for (u32 slot = 0; slot < kSlots; ++slot) {
    first_column[slot] = bits_from<Word>(long{LaneWords<Word>::kBits} - own.extent[slot].length);
  }

  for (u32 left = share.first_text; left < share.end_text; left += kWarps) {
    const StringExtent text = arguments.texts.extents[left];
    Deltas<Word> columns[kSlots];
#pragma unroll
    for (u32 slot = 0; slot < kSlots; ++slot) {
      columns[slot] = {first_column[slot], 0};
    }

    Table::walk(arguments.texts, text, [&](u32, typename Table::Quad quad, u32 symbols) {
#pragma unroll
      for (u32 symbol = 0; symbol < kQuadSymbols && symbol < symbols; ++symbol) {
        const LaneWords<Word> matches = table.matches(quad, symbol);
#pragma unroll
        for (u32 slot = 0; slot < kSlots; ++slot) {
          advance_column<Word>(columns[slot], matches.words[slot], {1, 0});
        }
      }
    });

#pragma unroll
    for (u32 slot = 0; slot < kSlots; ++slot) {
      const u32 distance = text.length + count_bits(columns[slot].plus) - count_bits(columns[slot].minus);
      if (own.index[slot] != kNoPattern) {
        arguments.sink.take_distance(left, own.index[slot], distance, greater(text.length, own.extent[slot].length));
      }
    }
  }
}

// For patterns of any length, longest first. The table holds one stripe of 128 rows at a time; between stripes, the
// deltas along a stripe's last row wait in global memory, two bits for each text symbol. The same thread writes and
// reads them.
template <u32 Digits, class Sink>
__global__ void __launch_bounds__(kLevenshteinThreads) levenshtein_striped(const LevenshteinArguments<Sink> arguments) {
  using Table = MaskTable<u128, Digits>;
  constexpr u32 kAllPlus = (1U << kQuadSymbols) - 1;  // a quad's carries: four plus bits, then four minus bits

  if (__syncthreads_or(arguments.sink.has_given_up())) {
    return;
  }
  const Share share(arguments);
  const LanePatterns<u128> own(arguments.patterns, share.group);
  const u32 length = own.extent[0].length;
  const u32 stripes = (__shfl_sync(~0U, length, 0) + kLaneBits - 1) / kLaneBits;
  u8* const carries = arguments.carries + share.group * arguments.text_quads * kWarpThreads + lane_index();

  for (u32 stripe = 0; stripe < stripes; ++stripe) {
    const u32 symbols_after = (stripes - 1 - stripe) * kLaneBits;
    const Table table(arguments.patterns, own, symbols_after);
    const u128 first_column = bits_from<u128>(long{symbols_after + kLaneBits} - length);

    for (u32 left = share.first_text; left < share.end_text; left += kWarps) {
      const StringExtent text = arguments.texts.extents[left];
      Deltas<u128> column{first_column, 0};
      u32 distance = length;

      Table::walk(arguments.texts, text, [&](u32 index, typename Table::Quad quad, u32 symbols) {
        u8& carry = carries[u64{index} * kWarpThreads];
        const u32 in = stripe == 0 ? kAllPlus : carry;
        u32 out = 0;
#pragma unroll
        for (u32 symbol = 0; symbol < kQuadSymbols && symbol < symbols; ++symbol) {
          const Deltas<u128> along = advance_column<u128>(column, table.matches(quad, symbol).words[0],
                                                          {in >> symbol & 1, in >> (kQuadSymbols + symbol) & 1});
          out |= (u32(along.plus >> (kLaneBits - 1)) | u32(along.minus >> (kLaneBits - 1)) << kQuadSymbols) << symbol;
        }
        if (symbols_after > 0) {
          carry = out;
        } else {
          distance += count_bits(out & kAllPlus) - count_bits(out >> kQuadSymbols);
        }
      });

      if (symbols_after == 0 && own.index[0] != kNoPattern) {
        arguments.sink.take_distance(left, own.index[0], distance, greater(text.length, length));
      }
    }
    __syncthreads();
  }
}

// A thread per symbol.
__global__ void __launch_bounds__(kEncodeThreads) encode_texts(const EncodedTexts texts) {
  if (grid_thread_index() < texts.symbols) {
    texts.encode(grid_thread_index());
  }
}

}  // namespace belay::kernels
