// What the bit-parallel kernels share: a block's group of patterns, their match masks, and its run of texts.
//
// The masks lie in shared memory as [row][lane], where each lane owns 128 bits of patterns. The block's warps share
// that table and split the texts. A whole warp walks the same text, so nothing diverges, and one conflict-free 16-byte
// load feeds all of a lane's words. Under a cutoff, most pairs are ruled out by their profiles; each lane then walks
// only the texts that are left for its own patterns.
#pragma once

#include "kernels/similarity/bit_parallel.h"
#include "kernels/similarity/pair_sinks.h"

namespace belay::kernels {

constexpr u32 kWarps = kBitParallelThreads / kWarpThreads;

// All the words that a lane owns of a row, or the first few.
template <class Word, u32 Count = kLaneBits / 8 / sizeof(Word)>
struct alignas(Count * sizeof(Word)) LaneWords {
  static constexpr u32 kBits = 8 * sizeof(Word);
  static constexpr u32 kCount = Count;

  Word words[kCount];

  __device__ void operator&=(const LaneWords& other) {
#pragma unroll
    for (u32 slot = 0; slot < kCount; ++slot) {
      words[slot] &= other.words[slot];
    }
  }
};

// A lane has `Slots` patterns, or shares one with `Lanes` neighbours. Neighbouring lanes have neighbouring patterns, so
// their results are stored together.
template <u32 Slots, u32 Lanes, class Sink>
class PatternGroup {
 public:
  static constexpr u32 kSize = Slots * kWarpThreads / Lanes;

  __device__ explicit PatternGroup(const BitParallelArguments<Sink>& arguments)
      : arguments_(arguments), index_(index_of_block(arguments.groups)) {
    const StringList& patterns = arguments.patterns.strings;
    const u32 first = index_ * kSize;
    const u32 last = lesser(first + kSize, patterns.count) - 1;
#pragma unroll
    for (u32 slot = 0; slot < Slots; ++slot) {
      // A lane with no pattern repeats the last, which in a matrix just stores the same value again.
      const u32 position = first + (slot * kWarpThreads + lane_index()) / Lanes;
      exists_[slot] = position <= last;
      patterns_[slot] = patterns[lesser(position, last)];
      shortest_ = lesser(shortest_, patterns_[slot].length);
      longest_ = greater(longest_, patterns_[slot].length);
    }
    if constexpr (Sink::kHasCutoff) {
      shortest_ = ~warp_max(~shortest_);
      longest_ = warp_max(longest_);
    }
    const StringList& texts = arguments.texts.strings;
    const Range all =
        Sink::kSelects ? arguments.selection.candidates(patterns[first], patterns[last], texts) : Range{0, texts.count};
    texts_ = all.part(blockIdx.x / arguments.groups, arguments.splits, kMinBlockTexts);
  }

  __device__ u32 index() const { return index_; }
  __device__ const Profile& operator[](u32 slot) const { return patterns_[slot]; }

  // The whole block calls this.
  __device__ bool is_idle() const { return texts_.empty() || __syncthreads_or(arguments_.sink.has_given_up()); }

  // Calls visit(text, row) for this warp's texts, but for those that none of its patterns could match.
  template <class Visitor>
  __device__ void for_each_text(Visitor visit) const {
    for (u32 position = texts_.first + warp_index(); position < texts_.end; position += kWarps) {
      offer(position, visit);
    }
  }

  // The same, but where few of the pairs could match, each lane calls visit_pair(slot, text, pattern, row) for its own.
  // The warp decides that for 32 texts at a time.
  template <class Visitor, class PairVisitor>
  __device__ void for_each_text_or_pair(Visitor visit, PairVisitor visit_pair) const {
    // Blocks that run together start at different texts, so that each finds the cutoffs that the others have raised.
    const u32 rounds = (texts_.size() + kBitParallelThreads - 1) / kBitParallelThreads;
    for (u32 round = 0; round < rounds; ++round) {
      const u32 first = texts_.first + (round + blockIdx.x) % rounds * kBitParallelThreads + warp_index();
      const u32 position = first + lane_index() * kWarps;
      const Profile own = arguments_.texts.strings.profiles[lesser(position, texts_.end - 1)];
      const auto own_row = arguments_.sink.row(own.index);
      NearPairs near = near_pairs(own, position < texts_.end, own_row.least_shared(arguments_.selection));
      const u32 most_pairs = warp_max(near.count());
      if (most_pairs * kPairCost > count_bits(near.texts) * Slots) {
        for (; near.texts != 0; near.texts &= near.texts - 1) {
          offer(first + lowest_bit_index(near.texts) * kWarps, visit);
        }
        continue;
      }
      for (u32 turn = 0; turn < most_pairs; ++turn) {
        u32 slot = 0;
        u32 offset = 0;
        const bool has_pair = near.take(slot, offset);
        const float cutoff = __shfl_sync(~0U, own_row.cutoff, offset);
        if (has_pair) {
          const Profile text = arguments_.texts.strings.profiles[first + offset * kWarps];
          const Profile pattern = pattern_in(slot);
          const typename Sink::Row row{arguments_.sink, text.index, cutoff};
          if (arguments_.selection.pairs(text, pattern) &&
              has_enough_bigrams(text, pattern, row.least_shared(arguments_.selection))) {
            visit_pair(slot, text, pattern, row);
          }
        }
      }
    }
  }

  __device__ bool takes(u32 slot, const Profile& text) const {
    return !Sink::kSelects || (exists_[slot] && arguments_.selection.pairs(text, patterns_[slot]));
  }

  __device__ bool allows(u32 distance) const { return !Sink::kHasCutoff || arguments_.selection.allows(distance); }

 private:
  // Fewer would not repay building the masks.
  static constexpr u32 kMinBlockTexts = 4 * kWarps;

  // The cost of walking a text for one pattern alone, relative to the cost per pattern of walking it for all of a
  // lane's.
  static constexpr u32 kPairCost = 2;

  // Of 32 texts, those whose profiles allow a match: with each of the lane's patterns, and with any of the warp's.
  struct NearPairs {
    u32 of_slots[Slots];
    u32 texts;

    __device__ u32 count() const {
      u32 sum = 0;
#pragma unroll
      for (u32 slot = 0; slot < Slots; ++slot) {
        sum += count_bits(of_slots[slot]);
      }
      return sum;
    }

    // Removes a pair, if there is one. No array is indexed by a variable, which would move it out of registers.
    __device__ bool take(u32& slot, u32& offset) {
      u32 taken = 0;
#pragma unroll
      for (u32 own = 0; own < Slots; ++own) {
        if (taken == 0) {
          taken = of_slots[own];
          of_slots[own] &= taken - 1;
          slot = own;
        }
      }
      offset = lowest_bit_index(taken) % kWarpThreads;
      return taken != 0;
    }
  };

  // Each lane loads one text, and those of a fitting length are broadcast to all lanes in turn. Population counts are
  // the bottleneck. A group's patterns mostly have one length, so a text's quota is worked out once, for the shortest.
  __device__ NearPairs near_pairs(const Profile& own, bool exists, Quota least) const {
    const u32 needed = least.shortest_for(greater(own.length, shortest_));
    const u32 fitting = __ballot_sync(~0U, exists && needed <= lesser(own.length, longest_));

    // Neither can matter beyond a lane's bits, which no pattern is longer than.
    const u32 own_counts = lesser(own.symbols_without_bit, kLaneBits) << 16 | lesser(needed, kLaneBits);
    const u32 sources = kWarpThreads - __clz(fitting);
    NearPairs near{};
#pragma unroll 4
    for (u32 source = 0; source < sources; ++source) {
      const u32 counts = __shfl_sync(~0U, own_counts, source);
      const Profile text{__shfl_sync(~0U, own.signature, source), 0, counts >> 16};
#pragma unroll
      for (u32 slot = 0; slot < Slots; ++slot) {
        if (text.most_shared(patterns_[slot]) >= (counts & 0xFFFF)) {
          near.of_slots[slot] |= 1U << source;
        }
      }
    }
#pragma unroll
    for (u32 slot = 0; slot < Slots; ++slot) {
      near.of_slots[slot] &= exists_[slot] ? fitting : 0;
      near.texts |= near.of_slots[slot];
    }
    for (u32 distance = kWarpThreads / 2; distance > 0; distance /= 2) {
      near.texts |= __shfl_xor_sync(~0U, near.texts, distance);
    }
    return near;
  }

  __device__ Profile pattern_in(u32 slot) const {
    Profile pattern = patterns_[0];
#pragma unroll
    for (u32 own = 1; own < Slots; ++own) {
      if (slot == own) {
        pattern = patterns_[own];
      }
    }
    return pattern;
  }

  template <class Visitor>
  __device__ void offer(u32 position, Visitor& visit) const {
    const Profile text = arguments_.texts.strings.profiles[position];
    const auto row = arguments_.sink.row(text.index);
    if (!Sink::kSelects || may_match(text, row.least_shared(arguments_.selection))) {
      visit(text, row);
    }
  }

  // For a matrix, blocks that run together write the same rows. Otherwise they are scattered over all lengths, so that
  // a string's best matches are found early, and rule out the most.
  __device__ static u32 index_of_block(u32 groups) {
    constexpr u64 kPrime = 2654435761;
    return Sink::kSelects ? blockIdx.x * kPrime % groups : blockIdx.x % groups;
  }

  // Nearly every text ends at the first test, which reads nothing but registers.
  __device__ bool may_match(const Profile& text, Quota least) const {
    bool is_near[Slots];
    bool is_any = false;
#pragma unroll
    for (u32 slot = 0; slot < Slots; ++slot) {
      is_near[slot] = least.may_be_met(text, patterns_[slot]);
      is_any |= is_near[slot];
    }
    if (!__any_sync(~0U, is_any)) {
      return false;
    }
    is_any = false;
#pragma unroll
    for (u32 slot = 0; slot < Slots; ++slot) {
      is_any = is_any || (is_near[slot] && takes(slot, text) && has_enough_bigrams(text, patterns_[slot], least));
    }
    return __any_sync(~0U, is_any);
  }

  __device__ bool has_enough_bigrams(const Profile& text, const Profile& pattern, Quota least) const {
    const u32 most = most_broken_bigrams(arguments_.selection.overlap, least, greater(text.length, pattern.length));
    return most + 1 >= text.length ||
           arguments_.texts.bigrams[text.index].missing_from(arguments_.patterns.bigrams[pattern.index]) <= most;
  }

  const BitParallelArguments<Sink>& arguments_;
  u32 index_;
  Profile patterns_[Slots];
  bool exists_[Slots];
  u32 shortest_ = ~0U;  // of the warp's patterns, if the sink has a cutoff
  u32 longest_ = 0;
  Range texts_;
};

// The masks for the word of each pattern that ends `symbols_after` symbols before the pattern does. With `OneDigit` a
// symbol takes one lookup; see Alphabet.
template <class Word, bool OneDigit>
class MaskTable {
 public:
  using Masks = LaneWords<Word>;

  // Four symbols of a text.
  struct Quad {
    const u32* digits;
    u32 first_digit;
  };

  // The whole block calls this.
  template <class Group>
  __device__ MaskTable(const Patterns& patterns, const Group& group, const Texts& texts, u32 symbols_after)
      : digits_(OneDigit ? 1 : patterns.alphabet.digits), texts_(texts) {
    for (u32 index = threadIdx.x; index < patterns.alphabet.mask_rows() * kWarpThreads; index += kBitParallelThreads) {
      table()[index] = {};
    }
    __syncthreads();
#pragma unroll
    for (u32 slot = 0; slot < Masks::kCount; ++slot) {
      const Symbols symbols = patterns.symbols(group[slot]);
      const int position_of_bit_0 = int(symbols.length) - int(symbols_after + Masks::kBits);
#pragma unroll 1
      for (int bit = greater(-position_of_bit_0, 0) + warp_index(); bit < int(Masks::kBits); bit += kWarps) {
        patterns.alphabet.for_each_row(symbols.at[position_of_bit_0 + bit], [&](u32, u32 row) {
          Word& word = table()[row * kWarpThreads + lane_index()].words[slot];
          atomicOr(reinterpret_cast<u32*>(&word) + bit / 32, 1U << bit % 32);
        });
      }
    }
    __syncthreads();
  }

  // Quads are counted from the first of all the texts.
  __device__ u32 first_quad(const Profile& text) const { return text.first - texts_.first_quad; }
  __device__ Quad quad(u32 index) const {
    const u32* digits = reinterpret_cast<const u32*>(texts_.rows) + u64{index} * digits_;
    return {digits, __ldg(digits)};
  }

  __device__ Masks matches(const Quad& quad, u32 symbol) const {
    Masks masks = row(quad.first_digit, symbol);
#pragma unroll 1
    for (u32 digit = 1; digit < digits_; ++digit) {
      masks &= row(__ldg(quad.digits + digit), symbol);
    }
    return masks;
  }

  // Calls visit(slot, matches) for each of the lane's patterns, for each symbol of the text in turn.
  template <class Visitor>
  __device__ void walk(const Profile& text, Visitor visit) const {
    walk_words<Masks::kCount>(0, text, visit);
  }

  // The same for one pattern, as slot 0.
  template <class Visitor>
  __device__ void walk_one(u32 slot, const Profile& text, Visitor visit) const {
    walk_words<1>(slot, text, visit);
  }

 private:
  __device__ static Masks* table() {
    extern __shared__ uint4 shared[];
    return reinterpret_cast<Masks*>(shared);
  }

  template <u32 Count, class Visitor>
  __device__ void walk_words(u32 first_slot, const Profile& text, Visitor visit) const {
    const auto walk_quad = [&](Quad four, u32 symbols) {
      LaneWords<Word, Count> masks[kQuadSymbols];
#pragma unroll
      for (u32 symbol = 0; symbol < kQuadSymbols && symbol < symbols; ++symbol) {
        masks[symbol] = row<Count>(four.first_digit, symbol, first_slot);
      }
#pragma unroll 1
      for (u32 digit = 1; digit < digits_; ++digit) {
        const u32 four_rows = __ldg(four.digits + digit);
#pragma unroll
        for (u32 symbol = 0; symbol < kQuadSymbols && symbol < symbols; ++symbol) {
          masks[symbol] &= row<Count>(four_rows, symbol, first_slot);
        }
      }
#pragma unroll
      for (u32 symbol = 0; symbol < kQuadSymbols && symbol < symbols; ++symbol) {
#pragma unroll
        for (u32 slot = 0; slot < Count; ++slot) {
          visit(slot, masks[symbol].words[slot]);
        }
      }
    };
    const u32 last = first_quad(text) + text.length / kQuadSymbols;
#pragma unroll 1
    for (u32 index = first_quad(text); index < last; ++index) {
      walk_quad(quad(index), kQuadSymbols);
    }
    if (text.length % kQuadSymbols != 0) {
      walk_quad(quad(last), text.length % kQuadSymbols);
    }
  }

  // A dot product picks the byte and scales it in one instruction, and not on the logic unit.
  template <u32 Count = Masks::kCount>
  __device__ static LaneWords<Word, Count> row(u32 four_rows, u32 symbol, u32 first_slot = 0) {
    u32 offset = lane_index() * u32{sizeof(Masks)} + first_slot * u32{sizeof(Word)};
#if __CUDA_ARCH__ >= 610
    const u32 scale = kMaskRowBytes << 16 * (symbol % 2);
    if (symbol < 2) {  // NVRTC has __dp2a_lo and __dp2a_hi only from 12.3
      asm("dp2a.lo.u32.u32 %0, %1, %2, %0;" : "+r"(offset) : "r"(scale), "r"(four_rows));
    } else {
      asm("dp2a.hi.u32.u32 %0, %1, %2, %0;" : "+r"(offset) : "r"(scale), "r"(four_rows));
    }
#else
    offset += (four_rows >> 8 * symbol & 0xFF) * kMaskRowBytes;
#endif
    return *reinterpret_cast<const LaneWords<Word, Count>*>(reinterpret_cast<const u8*>(table()) + offset);
  }

  u32 digits_;
  const Texts& texts_;
};

}  // namespace belay::kernels
