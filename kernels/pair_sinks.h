// Where a kernel puts the result for a pair of strings. `left` counts from the first string of the tile.
#pragma once

#include "kernels/common.h"

namespace belay::kernels {

// One correctly rounded division, so every device gets the same bits.
BELAY_SHARED float edit_similarity(u32 distance, u32 longest) {
  return longest == 0 ? 1.0F : static_cast<float>(longest - distance) / static_cast<float>(longest);
}

template <class T>
struct DistanceSink {
  Strided<T> matrix;

  [[nodiscard]] BELAY_SHARED static bool has_given_up() { return false; }

  BELAY_SHARED void take_distance(u32 left, u32 right, u32 distance, u32 /*longest*/) const {
    matrix(left, right) = static_cast<T>(distance);
  }
};

struct ScoreSink {
  Strided<float> matrix;

  [[nodiscard]] BELAY_SHARED static bool has_given_up() { return false; }

  [[nodiscard]] BELAY_SHARED static bool may_want(float /*highest_possible_score*/) { return true; }
  BELAY_SHARED void take_score(u32 left, u32 right, float score) const { matrix(left, right) = score; }
  BELAY_SHARED void take_distance(u32 left, u32 right, u32 distance, u32 longest) const {
    take_score(left, right, edit_similarity(distance, longest));
  }
};

// The layout of belay_match.
struct Match {
  u32 left;
  u32 right;
  float score;
};

// Appends the pairs that reach the cutoff, in no order. It counts those that do not fit too, so the host learns how
// much room a second try needs.
struct MatchSink {
  u64* count;
  Match* matches;
  u64 capacity;
  u64 limit;  // with more matches than this the query is refused, so there is no point in going on
  u32 first_left;
  float cutoff;

  // Far more than the rounding of a quick estimate, which therefore never rejects a match.
  static constexpr float kMargin = 1e-5F;

  [[nodiscard]] BELAY_SHARED bool has_given_up() const {
#ifdef __CUDACC__
    return *static_cast<volatile u64*>(count) > limit;
#else
    return __atomic_load_n(count, __ATOMIC_RELAXED) > limit;
#endif
  }

  [[nodiscard]] BELAY_SHARED bool may_want(float highest_possible_score) const {
    return highest_possible_score >= cutoff - kMargin;
  }

  BELAY_SHARED void take_score(u32 left, u32 right, float score) const {
    if (score >= cutoff) {
#ifdef __CUDACC__
      const u64 index = atomicAdd(reinterpret_cast<unsigned long long*>(count), 1ULL);
#else
      const u64 index = __atomic_fetch_add(count, 1, __ATOMIC_RELAXED);
#endif
      if (index < capacity) {
        matches[index] = {first_left + left, right, score};
      }
    }
  }

  // Most pairs are turned away before the division.
  BELAY_SHARED void take_distance(u32 left, u32 right, u32 distance, u32 longest) const {
    if (static_cast<float>(longest - distance) >= (cutoff - kMargin) * static_cast<float>(longest)) {
      take_score(left, right, edit_similarity(distance, longest));
    }
  }
};

}  // namespace belay::kernels
