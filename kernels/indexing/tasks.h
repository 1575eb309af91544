// Checking indices, and scattering by them. Each task has one item.
#pragma once

#include "kernels/common/first_failure.h"
#include "kernels/common/numbers.h"
#include "kernels/common/tasks.h"
#include "kernels/ordering/scan.h"

namespace belay::kernels {

// Turns the index at (row, column) of a matrix of indices into a place: the number of a row, or an element's offset.
struct Addressing {
  u64 extent;  // indices are less than this
  u64 per_index;
  u64 per_row = 0;
  u64 per_column = 0;
  u64 wrap = 0;  // if not 0, the index counts through rows of this length
  u64 per_wrap = 0;

  [[nodiscard]] BELAY_SHARED u64 place_of(u64 row, u64 column, u64 index) const {
    const u64 wraps = wrap == 0 ? 0 : index / wrap;
    return row * per_row + column * per_column + wraps * per_wrap + (index - wraps * wrap) * per_index;
  }
};

// Later tasks use only the places, so another thread cannot change an index after it was checked.
template <class T>
struct CheckIndices {
  using Element = T;
  static constexpr const char* kName = "CheckIndices";
  static constexpr const char* kFile = "indexing/tasks.h";
  Strided<const T> indices;
  u64 rows;
  u64 columns;
  Addressing addressing;
  u64* places;  // a bad index is kept as it is, for the message
  FirstFailure first_bad;

  BELAY_SHARED void operator()(u64 /*item*/, Share share) const {
    share.each(rows * columns, [&](u64 position) {
      const u64 row = columns == 1 ? position : position / columns;
      const u64 column = position - row * columns;
      const u64 index = as_total(indices(row, column));
      const bool is_good = index < addressing.extent;
      places[position] = is_good ? addressing.place_of(row, column, index) : index;
      if (!is_good) {
        first_bad.report(position);
      }
    });
  }
};

// Rows of values to scatter to rows of a target, sorted by place and then by position.
template <class T>
struct Deliveries {
  Strided<T> target;
  Strided<const T> values;
  u64 width;
  u64 count;
  const u64* places;
  const i64* positions;
  FirstFailure first_bad;  // if there is one, nothing is delivered
};

// T is the unsigned type of the elements' width.
template <class T>
struct DeliverLast {
  using Element = T;
  static constexpr const char* kName = "DeliverLast";
  static constexpr const char* kFile = "indexing/tasks.h";
  Deliveries<T> all;

  BELAY_SHARED void operator()(u64 /*item*/, Share share) const {
    share.each(all.first_bad.exists() ? 0 : all.count * all.width, [&](u64 index) {
      const u64 entry = index / all.width;
      const u64 column = index - entry * all.width;
      if (entry + 1 == all.count || all.places[entry + 1] != all.places[entry]) {
        all.target(all.places[entry], column) = all.values(static_cast<u64>(all.positions[entry]), column);
      }
    });
  }
};

// One level of a tree of sums, whose shape follows from the indices and the width. A thread sums the runs of equal
// places in one column of one chunk. It adds each run's sum to the target, except for the first and last runs, which
// may continue in other chunks. Those are carried to the next level, unless this is the only chunk.
template <class T>
struct DeliverSums {
  using Element = T;
  static constexpr const char* kName = "DeliverSums";
  static constexpr const char* kFile = "indexing/tasks.h";
  Deliveries<T> all;
  const Total<T>* sums;  // from the level before, in place of the values; null at the first
  u64* carried_places;   // two for each chunk
  Total<T>* carried_sums;

  // Narrow rows need short chunks to give a GPU enough threads.
  [[nodiscard]] BELAY_SHARED u64 chunk_length() const { return all.width < kWarpThreads ? 8 : 64; }
  [[nodiscard]] BELAY_SHARED u64 chunks() const { return (all.count + chunk_length() - 1) / chunk_length(); }

  BELAY_SHARED void operator()(u64 /*item*/, Share share) const {
    share.each(all.first_bad.exists() ? 0 : chunks() * all.width,
               [&](u64 index) { sum_runs(index / all.width, index % all.width); });
  }

  BELAY_SHARED void sum_runs(u64 chunk, u64 column) const {
    const u64 begin = chunk * chunk_length();
    u64 place = all.places[begin];
    Total<T> sum = empty_total<T>();
    bool is_first = true;
    for (u64 entry = begin; entry < lesser(begin + chunk_length(), all.count); ++entry) {
      const Total<T> value = sums != nullptr ? sums[entry * all.width + column]
                                             : as_total(all.values(static_cast<u64>(all.positions[entry]), column));
      if (all.places[entry] != place) {
        is_first ? carry(2 * chunk, place, column, sum) : add(place, column, sum);
        place = all.places[entry];
        sum = empty_total<T>();
        is_first = false;
      }
      sum += value;
    }
    if (is_first && carried_places != nullptr) {
      carry(2 * chunk, place, column, empty_total<T>());
    }
    carry(2 * chunk + 1, place, column, sum);
  }

  BELAY_SHARED void carry(u64 entry, u64 place, u64 column, Total<T> sum) const {
    if (carried_places == nullptr) {
      add(place, column, sum);
      return;
    }
    carried_sums[entry * all.width + column] = sum;
    if (column == 0) {
      carried_places[entry] = place;
    }
  }

  BELAY_SHARED void add(u64 place, u64 column, Total<T> sum) const {
    T& element = all.target(place, column);
    element = static_cast<T>(as_total(element) + sum);
  }
};

}  // namespace belay::kernels
