// Edit distances and Jaro scores between texts and the patterns of one length class. pattern_group.cu says how the work
// maps to threads. The bottleneck is the logic unit: for Levenshtein, six operations for each 32 bits and text symbol.
#include "kernels/similarity/edit_column.h"
#include "kernels/similarity/pattern_group.cu"

namespace belay::kernels {

// For patterns that fit one Word.
template <Edits Kind, class Word, bool OneDigit, class Sink>
__global__ void __launch_bounds__(kBitParallelThreads)
    edit_distances(const BELAY_IN_PLACE BitParallelArguments<Sink> arguments) {
  constexpr u32 kSlots = LaneWords<Word>::kCount;
  const PatternGroup<kSlots, 1, Sink> group(arguments);
  if (group.is_idle()) {
    return;
  }
  const MaskTable<Word, OneDigit> table(arguments.patterns, group, arguments.texts, 0);

  Word rows[kSlots];
#pragma unroll
  for (u32 slot = 0; slot < kSlots; ++slot) {
    rows[slot] = bits_from<Word>(i64{LaneWords<Word>::kBits} - group[slot].length);
  }

  const auto result_of = [&](const EditColumn<Kind, Word>& column, const Profile& text, const Profile& pattern,
                             bool is_paired) {
    const u32 distance = text.length + count_bits(column.plus()) - count_bits(column.minus());
    return Edited{is_paired && group.allows(distance), pattern.index, distance,
                  greatest_distance(Kind, text.length, pattern.length)};
  };
  const auto compare_with_all = [&](const Profile& text, const typename Sink::Row& row) {
    EditColumn<Kind, Word> columns[kSlots];
#pragma unroll
    for (u32 slot = 0; slot < kSlots; ++slot) {
      columns[slot] = EditColumn<Kind, Word>(rows[slot]);
    }
    table.walk(text, [&](u32 slot, Word matches) { columns[slot].advance(matches, Carry<Word>::of_first_row()); });
    row.take_distances(kSlots,
                       [&](u32 slot) { return result_of(columns[slot], text, group[slot], group.takes(slot, text)); });
  };
  const auto compare_pair = [&](u32 slot, const Profile& text, const Profile& pattern, const typename Sink::Row& row) {
    EditColumn<Kind, Word> column(bits_from<Word>(i64{LaneWords<Word>::kBits} - pattern.length));
    table.walk_one(slot, text, [&](u32, Word matches) { column.advance(matches, Carry<Word>::of_first_row()); });
    row.take_distances(1, [&](u32) { return result_of(column, text, pattern, true); });
  };

  // A lane with one pattern has nothing to gain.
  if constexpr (Sink::kHasCutoff && kSlots > 1) {
    group.for_each_text_or_pair(compare_with_all, compare_pair);
  } else {
    group.for_each_text(compare_with_all);
  }
}

// The carries of a quad's four symbols.
struct QuadCarries {
  static constexpr u32 kOfFirstRow = (1U << kQuadSymbols) - 1;
  u32 bits;  // four of plus, four of minus, and four of swap

  __device__ Carry<u128> operator[](u32 symbol) const {
    return {bits >> symbol & 1, bits >> (kQuadSymbols + symbol) & 1, bits >> (2 * kQuadSymbols + symbol) & 1};
  }
  __device__ void set(u32 symbol, Carry<u128> carry) {
    const auto top = [](u128 word) { return u32(word >> (kLaneBits - 1)); };
    bits |= (top(carry.plus) | top(carry.minus) << kQuadSymbols | top(carry.swap) << 2 * kQuadSymbols) << symbol;
  }
  __device__ u32 change() const {
    return count_bits(bits & kOfFirstRow) - count_bits(bits >> kQuadSymbols & kOfFirstRow);
  }
};

// For patterns of any length. The table holds one stripe of their rows at a time, and between stripes the carries out
// of the last row wait in global memory.
//
// A stripe is 128 rows for each of the `Lanes` lanes that share a pattern. Those form a wavefront: each is one quad of
// text behind its neighbour, from which it takes its carries. So even one long pattern keeps a warp busy.
template <Edits Kind, u32 Lanes, bool OneDigit, class Sink>
__global__ void __launch_bounds__(kBitParallelThreads)
    striped_edit_distances(const BELAY_IN_PLACE BitParallelArguments<Sink> arguments) {
  using Group = PatternGroup<1, Lanes, Sink>;
  constexpr u32 kStripeRows = Lanes * kLaneBits;
  const Group group(arguments);
  if (group.is_idle()) {
    return;
  }
  const u32 length = group[0].length;
  const u32 stripes = (warp_max(length) + kStripeRows - 1) / kStripeRows;
  const u32 place = lane_index() % Lanes;
  u16* const carries = arguments.carries + group.index() * arguments.text_quads * Group::kSize + lane_index() / Lanes;

  for (u32 stripe = 0; stripe < stripes; ++stripe) {
    const u32 symbols_after = (stripes - stripe) * kStripeRows - (place + 1) * kLaneBits;
    const MaskTable<u128, OneDigit> table(arguments.patterns, group, arguments.texts, symbols_after);
    const u128 rows = bits_from<u128>(i64{symbols_after + kLaneBits} - length);

    // A text that is skipped in one stripe is skipped in the rest, since cutoffs only rise.
    group.for_each_text([&](const Profile& text, const typename Sink::Row& row) {
      const u32 quads = (text.length + kQuadSymbols - 1) / kQuadSymbols;
      EditColumn<Kind, u128> column(rows);
      QuadCarries out{};
      u32 distance = length;

      for (u32 tick = 0; tick < quads + Lanes - 1; ++tick) {
        QuadCarries in{Lanes == 1 ? 0 : __shfl_up_sync(~0U, out.bits, 1, Lanes)};
        const u32 own = tick - place;
        if (own >= quads) {
          continue;
        }
        u16& stored = carries[u64{table.first_quad(text) + own} * Group::kSize];
        if (place == 0) {
          in.bits = stripe == 0 ? QuadCarries::kOfFirstRow : stored;
        }
        const auto quad = table.quad(table.first_quad(text) + own);
        out = {};
#pragma unroll
        for (u32 symbol = 0; symbol < kQuadSymbols; ++symbol) {
          if (own * kQuadSymbols + symbol < text.length) {
            out.set(symbol, column.advance(table.matches(quad, symbol).words[0], in[symbol]));
          }
        }
        distance += out.change();
        if (place == Lanes - 1 && symbols_after > 0) {
          stored = out.bits;
        }
      }
      if (symbols_after == 0) {
        row.take_distances(1, [&](u32) {
          return Edited{group.takes(0, text) && group.allows(distance), group[0].index, distance,
                        greatest_distance(Kind, text.length, length)};
        });
      }
    });
    __syncthreads();
  }
}

// For patterns that fit one Word.
template <class Word, bool OneDigit, class Sink>
__global__ void __launch_bounds__(kBitParallelThreads)
    jaro_scores(const BELAY_IN_PLACE BitParallelArguments<Sink> arguments) {
  constexpr u32 kSlots = LaneWords<Word>::kCount;
  const PatternGroup<kSlots, 1, Sink> group(arguments);
  if (group.is_idle()) {
    return;
  }
  const MaskTable<Word, OneDigit> table(arguments.patterns, group, arguments.texts, 0);

  group.for_each_text([&](const Profile& text, const typename Sink::Row& row) {
    const auto window = [&](u32 slot) { return JaroWindow<Word>::of(group[slot].length, text.length); };
    JaroWalk<Word> walks[kSlots];
#pragma unroll
    for (u32 slot = 0; slot < kSlots; ++slot) {
      walks[slot] = JaroWalk<Word>(window(slot));
    }
    table.walk(text, [&](u32 slot, Word matches) { walks[slot].match(matches); });

    const Quota least = row.least_shared(arguments.selection);
    bool is_wanted[kSlots];
    bool is_any_wanted = false;
#pragma unroll
    for (u32 slot = 0; slot < kSlots; ++slot) {
      const Word matched = walks[slot].matched();
      is_wanted[slot] = group.takes(slot, text) && least.is_met(count_bits(matched), text.length, group[slot].length);
      is_any_wanted |= is_wanted[slot];
      walks[slot] = JaroWalk<Word>(window(slot), matched);
    }
    if (!__any_sync(~0U, is_any_wanted)) {
      return;
    }
    table.walk(text, [&](u32 slot, Word matches) { walks[slot].compare(matches); });

#pragma unroll
    for (u32 slot = 0; slot < kSlots; ++slot) {
      if (is_wanted[slot]) {
        row.take_score(group[slot].index,
                       jaro_similarity({count_bits(walks[slot].matched()), count_bits(walks[slot].differing())},
                                       arguments.texts.symbols(text), arguments.patterns.symbols(group[slot]),
                                       arguments.favours_prefix));
      }
    }
  });
}

// A thread per symbol.
__global__ void __launch_bounds__(kEncodeThreads) encode_texts(const EncodedTexts texts) {
  if (grid_thread_index() < texts.symbols) {
    texts.encode(grid_thread_index());
  }
}

}  // namespace belay::kernels
