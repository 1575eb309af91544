// The tasks that make a generation of fixed shapes. Each has one item.
#pragma once

#include "kernels/common/faults.h"
#include "kernels/common/random.h"
#include "kernels/common/tasks.h"
#include "kernels/networks/any_elements.h"
#include "kernels/networks/noise.h"

namespace belay::kernels {

inline constexpr i64 kNoMate = -1;

// A child draws from the random series of its index, plus one of these offsets. They keep the two tasks' series apart
// from each other and from a fill's, so one seed can serve them all.
inline constexpr u64 kSelectionSeries = u64{1} << 62;
inline constexpr u64 kBreedingSeries = u64{2} << 62;

// An element is one parent of one child. Its rank is the least of `draws` uniform draws from [0, pool).
struct SelectParents {
  static constexpr const char* kName = "SelectParents";
  static constexpr const char* kFile = "networks/evolution_tasks.h";
  const i64* ranking;  // the candidates, fittest first
  i64* parents;
  u64 children;
  u64 elites;
  u64 pool;
  u64 draws;
  Seed seed;

  BELAY_SHARED void operator()(u64 /*item*/, Share share) const {
    share.each(2 * children, [&](u64 index) { parents[index] = parent_of(index / 2, index % 2 == 0); });
  }

 private:
  [[nodiscard]] BELAY_SHARED i64 parent_of(u64 child, bool is_first) const {
    if (child < elites) {
      return is_first ? ranking[child] : kNoMate;
    }
    u64 rank = pool;
    for (u64 draw = 0; draw < draws; ++draw) {
      const RandomBits bits = random_bits(seed, draw, kSelectionSeries + child);
      rank = lesser(rank, (is_first ? bits.first : bits.second) % pool);
    }
    return ranking[rank];
  }
};

// In the order of belay_crossover, from 1.
enum class Crossover : u8 { kNone = 1, kUniform, kOnePoint, kBlend };

// An element is one float of one child. A child's floats beyond its weights become zeros.
struct BreedRows {
  static constexpr const char* kName = "BreedRows";
  static constexpr const char* kFile = "networks/evolution_tasks.h";

  // Which of the FaultData's words hold what, after a bad index.
  enum Report : u8 { kRowPlusOne, kColumn, kIndex };

  Strided<float> children;
  u64 child_count;
  u64 floats;
  Strided<const float> parents;
  u64 parent_count;
  u64 weights;
  AnyElements indices;
  Crossover crossover;
  Noise noise;
  Seed seed;
  FaultSlot fault;

  BELAY_SHARED void operator()(u64 /*item*/, Share share) const {
    share.each(child_count * floats, [&](u64 index) {
      const u64 child = index / floats;
      const u64 column = index % floats;
      children(child, column) = column < weights ? weight_of(child, column) : 0;
    });
  }

 private:
  [[nodiscard]] BELAY_SHARED float weight_of(u64 child, u64 column) const {
    const u64 first = indices.integer(child, 0);
    const u64 second = indices.integer(child, 1);
    const bool is_copy = indices.is_signed && static_cast<i64>(second) == kNoMate;
    if (first >= parent_count || (second >= parent_count && !is_copy)) {
      if (column == 0 && fault.claim()) {
        fault.data->words[kRowPlusOne] = child + 1;
        fault.data->words[kColumn] = first >= parent_count ? 0 : 1;
        fault.data->words[kIndex] = first >= parent_count ? first : second;
      }
      return 0;
    }
    if (is_copy) {
      return parents(first, column);
    }
    const RandomBits bits = random_bits(seed, column, kBreedingSeries + child);
    return noise.added_to(crossed(parents(first, column), parents(second, column), child, column, bits), bits);
  }

  [[nodiscard]] BELAY_SHARED float crossed(float a, float b, u64 child, u64 column, RandomBits bits) const {
    if (crossover == Crossover::kNone) {
      return a;
    }
    if (crossover == Crossover::kUniform) {
      return (bits.first & 1) == 0 ? a : b;  // a bit that the noise leaves unused
    }
    const u64 of_child = random_bits(seed, weights, kBreedingSeries + child).first;
    if (crossover == Crossover::kOnePoint) {
      return column <= of_child % greater<u64>(weights - 1, 1) ? a : b;
    }
    return a + unit_uniform<float>(of_child) * (b - a);
  }
};

}  // namespace belay::kernels
