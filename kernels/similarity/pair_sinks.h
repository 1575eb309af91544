// Where a kernel puts the result for a pair of strings.
//
// A sink gives a Row for each left string. A Row takes the results, by the right string's index, and says which are
// still wanted. A sink with kSelects is given only the pairs that the pass's Selection names, and one with
// kHasCutoff wants few of those.
#pragma once

#include "kernels/common/atomics.h"
#include "kernels/common/bits.h"
#include "kernels/common/common.h"
#include "kernels/similarity/selection.h"

namespace belay::kernels {

// One correctly rounded division, so every device gets the same bits.
BELAY_SHARED float edit_similarity(u32 distance, u32 greatest) {
  return greatest == 0 ? 1.0F : static_cast<float>(greatest - distance) / static_cast<float>(greatest);
}

// Sums of scores in fixed point are exact, so they do not depend on the order of their terms.
inline constexpr float kFixedPointOne = 2147483648.0F;

// An edit distance, and whether the selection has the pair.
struct Edited {
  bool is_selected;
  u32 right;
  u32 distance;
  u32 greatest;
};

enum class CellFormat : u8 { kDistance8, kDistance16, kDistance32, kDistance64, kScore, kFixedPointScore };

struct CellRow {
  u8* cells;
  u64 cell_stride;  // in bytes
  CellFormat format;

  BELAY_SHARED static bool may_want(float /*highest_possible_score*/) { return true; }
  BELAY_SHARED static Quota least_shared(const Selection& /*selection*/) { return {}; }

  BELAY_SHARED void take_score(u32 right, float score) const {
    if (format == CellFormat::kScore) {
      store(right, score);
    } else {
      store(right, static_cast<u32>(score * kFixedPointOne));
    }
  }

  // Takes result(0) to result(count - 1), so that the format is looked at once for them all.
  template <class Result>
  BELAY_SHARED void take_distances(u32 count, Result result) const {
    if (format == CellFormat::kDistance8) {
      store_distances<u8>(count, result);
    } else if (format == CellFormat::kDistance32) {
      store_distances<u32>(count, result);
    } else if (format == CellFormat::kDistance16) {
      store_distances<u16>(count, result);
    } else if (format == CellFormat::kDistance64) {
      store_distances<u64>(count, result);
    } else {
      BELAY_UNROLL
      for (u32 index = 0; index < count; ++index) {
        if (const Edited pair = result(index); pair.is_selected) {
          take_score(pair.right, edit_similarity(pair.distance, pair.greatest));
        }
      }
    }
  }

  template <class T, class Result>
  BELAY_SHARED void store_distances(u32 count, Result result) const {
    BELAY_UNROLL
    for (u32 index = 0; index < count; ++index) {
      if (const Edited pair = result(index); pair.is_selected) {
        store(pair.right, static_cast<T>(pair.distance));
      }
    }
  }

  template <class T>
  BELAY_SHARED void store(u32 right, T value) const {
    *reinterpret_cast<T*>(cells + right * cell_stride) = value;
  }
};

// A cell for every pair.
struct MatrixSink {
  using Row = CellRow;
  static constexpr const char* kName = "MatrixSink";
  static constexpr bool kSelects = false;
  static constexpr bool kHasCutoff = false;
  Strided<u8> bytes;
  CellFormat format;
  u32 first_left = 0;

  BELAY_SHARED static bool has_given_up() { return false; }
  [[nodiscard]] BELAY_SHARED CellRow row(u32 left) const {
    return {&bytes(left - first_left, 0), bytes.column_stride, format};
  }
};

// A 32-bit cell for each selected pair, when those of a left string are consecutive right strings.
struct SparseSink {
  using Row = CellRow;
  static constexpr const char* kName = "SparseSink";
  static constexpr bool kSelects = true;
  static constexpr bool kHasCutoff = false;
  u32* cells;
  const i64* row_starts;  // where each left string's cell for right string 0 would be; null if each has but one cell
  CellFormat format;

  BELAY_SHARED static bool has_given_up() { return false; }
  [[nodiscard]] BELAY_SHARED CellRow row(u32 left) const {
    return row_starts == nullptr ? CellRow{reinterpret_cast<u8*>(cells + left), 0, format}
                                 : CellRow{reinterpret_cast<u8*>(cells + row_starts[left]), sizeof(u32), format};
  }
};

// The layout of belay_match.
struct Match {
  u32 left;
  u32 right;
  float score;
};

// A right string and its score, as a number that is greater for the better match, and 0 for none.
struct Rank {
  u64 value;

  BELAY_SHARED static Rank of(u32 right, float score) { return {u64{same_bits<u32>(score)} << 32 | ~right}; }
  [[nodiscard]] BELAY_SHARED u32 right() const { return ~static_cast<u32>(value); }
  [[nodiscard]] BELAY_SHARED float score() const { return same_bits<float>(static_cast<u32>(value >> 32)); }
};

// What becomes of the pairs that reach the cutoff. Each left string has some slots, which hold Ranks.
enum class Keeping : u8 {
  kAll,    // they are listed in no order, and there are no slots
  kBest,   // the slots get the best, in order
  kSome,   // each right string belongs to one slot, which gets the best of those
  kBetter  // those that rank at least as high as the one slot are listed
};

// Right strings that match nothing.
struct Excluded {
  const u32* bits = nullptr;  // one for each right string, or null for none

  [[nodiscard]] BELAY_SHARED bool has(u32 right) const {
    return bits != nullptr && (bits[right / 32] >> right % 32 & 1) != 0;
  }
};

struct MatchSink {
  static constexpr const char* kName = "MatchSink";
  static constexpr bool kSelects = true;
  static constexpr bool kHasCutoff = true;

  float cutoff;
  Keeping keeping;

  // Matches that do not fit are counted too, so the host learns how much room a second try needs.
  u64* count;
  Match* matches;
  u64 capacity;
  u64 limit;  // with more than this the pass is of no use, so there is no point in going on

  u64* ranks;  // the slots of each left string from `first_left` on
  u32 slots;
  u32 first_left;

  Excluded excluded{};

  struct Row {
    // Far more than the rounding of a quick estimate, which therefore never rejects a match.
    static constexpr float kMargin = 1e-5F;

    const MatchSink& sink;
    u32 left;
    float cutoff;  // no less than the sink's, once the best are known to be better

    [[nodiscard]] BELAY_SHARED bool may_want(float highest_possible_score) const {
      return highest_possible_score >= cutoff - kMargin;
    }

    [[nodiscard]] BELAY_SHARED Quota least_shared(const Selection& selection) const {
      return !sink.has_floors() ? selection.least
                                : kernels::least_shared(selection.overlap, cutoff, selection.least.most_edits);
    }

    BELAY_SHARED void take_score(u32 right, float score) const {
      if (score >= cutoff && !sink.excluded.has(right)) {
        sink.keep(left, right, score);
      }
    }

    // Most pairs are rejected before the division.
    template <class Result>
    BELAY_SHARED void take_distances(u32 count, Result result) const {
      BELAY_UNROLL
      for (u32 index = 0; index < count; ++index) {
        const Edited pair = result(index);
        if (static_cast<float>(pair.greatest - pair.distance) >=
                (cutoff - kMargin) * static_cast<float>(pair.greatest) &&
            pair.is_selected) {
          take_score(pair.right, edit_similarity(pair.distance, pair.greatest));
        }
      }
    }
  };

  [[nodiscard]] BELAY_SHARED bool has_given_up() const {
    return keeping == Keeping::kAll && atomic_load(count) > limit;
  }

  // Whether a pair that ranks below its string's last slot is of no use.
  [[nodiscard]] BELAY_SHARED bool has_floors() const {
    return keeping == Keeping::kBest || keeping == Keeping::kBetter;
  }

  [[nodiscard]] BELAY_SHARED Row row(u32 left) const {
    return {*this, left,
            has_floors() ? greater(cutoff, Rank{atomic_load(ranks_of(left) + slots - 1)}.score()) : cutoff};
  }

  [[nodiscard]] BELAY_SHARED u64* ranks_of(u32 left) const { return ranks + u64{left - first_left} * slots; }

  BELAY_SHARED void keep(u32 left, u32 right, float score) const {
    const u64 rank = Rank::of(right, score).value;
    if (keeping == Keeping::kBest) {
      insert(left, rank);
    } else if (keeping == Keeping::kSome) {
      const u32 hash = right * 0x9E3779B1U;
      if (u64* const slot = ranks_of(left) + (u64{hash} * slots >> 32); rank > atomic_load(slot)) {
        atomic_max(slot, rank);
      }
    } else if (keeping == Keeping::kAll || rank >= *ranks_of(left)) {
      if (const u64 index = atomic_add(count, 1); index < capacity) {
        matches[index] = {left, right, score};
      }
    }
  }

  // A lock-free insertion sort. Each slot keeps the greatest rank that reaches it and passes the other on, so the slots
  // end up holding the best in order, however the insertions interleave. A slot's rank only rises, so a slot that is
  // already greater can be skipped, with all those before it.
  BELAY_SHARED void insert(u32 left, u64 rank) const {
    u64* const own = ranks_of(left);
    u32 slot = 0;
    for (u32 end = slots, probe = slots - 1; slot < end; probe = (slot + end) / 2) {
      if (atomic_load(own + probe) > rank) {
        slot = probe + 1;
      } else {
        end = probe;
      }
    }
    for (; slot < slots && rank > atomic_load(own + slots - 1); ++slot) {
      rank = lesser(rank, atomic_max(own + slot, rank));
    }
  }
};

}  // namespace belay::kernels
