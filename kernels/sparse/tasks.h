// Building a sparse matrix's pattern, and moving its values. Each task has one item.
#pragma once

#include "kernels/common/atomics.h"
#include "kernels/common/tasks.h"
#include "kernels/sparse/products.h"

namespace belay::kernels {

// How many of [0, count) satisfy a condition that holds up to some point, and not beyond.
template <class Condition>
BELAY_SHARED u32 partition_point(u32 count, Condition holds) {
  u32 low = 0;
  for (u32 high = count; low < high;) {
    const u32 middle = low + (high - low) / 2;
    if (holds(middle)) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

// What the host must learn of the triples. It starts as zeros.
struct TripleSummary {
  u64 first_bad;  // the complement of its position, so that 0 means none
  u64 repeats;    // of the place of an earlier triple
};

// A place counts through the whole matrix, row by row.
struct PlaceTriples {
  static constexpr const char* kName = "PlaceTriples";
  static constexpr const char* kFile = "sparse/tasks.h";
  const u64* row_indices;
  const u64* column_indices;
  u64 count;
  u64 rows;
  u64 columns;
  u64* places;
  TripleSummary* summary;

  BELAY_SHARED void operator()(u64 /*item*/, Share share) const {
    share.each(count, [&](u64 triple) {
      const bool is_good = row_indices[triple] < rows && column_indices[triple] < columns;
      places[triple] = is_good ? row_indices[triple] * columns + column_indices[triple] : 0;
      if (!is_good && atomic_load(&summary->first_bad) < ~triple) {
        atomic_max(&summary->first_bad, ~triple);
      }
    });
  }
};

// Flags the first of each range of equal places, and the end of the last.
struct FlagFirsts {
  static constexpr const char* kName = "FlagFirsts";
  static constexpr const char* kFile = "sparse/tasks.h";
  const u64* places;
  u64 count;
  u8* flags;
  TripleSummary* summary;

  BELAY_SHARED void operator()(u64 /*item*/, Share share) const {
    u64 repeats = 0;
    share.each(count + 1, [&](u64 triple) {
      const bool is_repeat = triple > 0 && triple < count && places[triple] == places[triple - 1];
      flags[triple] = is_repeat ? 0 : 1;
      repeats += is_repeat ? 1 : 0;
    });
    if (repeats > 0) {
      atomic_add(&summary->repeats, repeats);
    }
  }
};

struct SplitPlaces {
  static constexpr const char* kName = "SplitPlaces";
  static constexpr const char* kFile = "sparse/tasks.h";
  const u64* places;
  const u32* firsts;  // each entry's first triple; null if it has no others
  u64 entries;
  u64 columns;
  u32* entry_rows;
  u32* entry_columns;

  BELAY_SHARED void operator()(u64 /*item*/, Share share) const {
    share.each(entries, [&](u64 entry) {
      const u64 place = places[firsts != nullptr ? firsts[entry] : entry];
      entry_rows[entry] = static_cast<u32>(place / columns);
      entry_columns[entry] = static_cast<u32>(place % columns);
    });
  }
};

// Where each row's entries start, and where the last one's end.
struct FindRowStarts {
  static constexpr const char* kName = "FindRowStarts";
  static constexpr const char* kFile = "sparse/tasks.h";
  const u32* entry_rows;  // rising
  u32 entries;
  u64 rows;
  u32* starts;

  BELAY_SHARED void operator()(u64 /*item*/, Share share) const {
    share.each(rows + 1, [&](u64 row) {
      starts[row] = partition_point(entries, [&](u32 entry) { return entry_rows[entry] < row; });
    });
  }
};

// A count of rows that are longer than a run, and of the runs that they are cut into. One word holds both counts, so
// that one running sum serves.
struct LongRows {
  u64 word;

  BELAY_SHARED static LongRows of_length(u32 length) {
    return {length > kRunLength ? u64{1} << 32 | (length + kRunLength - 1) / kRunLength : 0};
  }

  [[nodiscard]] BELAY_SHARED u32 rows() const { return static_cast<u32>(word >> 32); }
  [[nodiscard]] BELAY_SHARED u32 runs() const { return static_cast<u32>(word); }

  // The runs of `all_rows` rows in total, if this counts the long ones among them.
  [[nodiscard]] BELAY_SHARED u32 runs_among(u32 all_rows) const { return all_rows - rows() + runs(); }
};

// Each row's count goes one place further, so that the running sums count the rows before.
struct CountLongRows {
  static constexpr const char* kName = "CountLongRows";
  static constexpr const char* kFile = "sparse/tasks.h";
  Runs rows;
  LongRows* counts;

  BELAY_SHARED void operator()(u64 /*item*/, Share share) const {
    share.each(u64{rows.count} + 1, [&](u64 place) {
      counts[place] = LongRows::of_length(place == 0 ? 0 : rows.length(static_cast<u32>(place - 1)));
    });
  }
};

// Cuts the long rows into runs, each with a partial sum. Those are the entries of the next level's rows.
struct CutRows {
  static constexpr const char* kName = "CutRows";
  static constexpr const char* kFile = "sparse/tasks.h";
  Runs rows;
  const LongRows* before;  // each row, and the end
  u32 product_rows;
  u32* run_starts;
  u32* run_destinations;
  u32* next_starts;
  u32* next_destinations;

  [[nodiscard]] BELAY_SHARED u32 first_run(u32 row) const { return before[row].runs_among(row); }

  BELAY_SHARED void operator()(u64 /*item*/, Share share) const {
    share.each(u64{first_run(rows.count)} + 1, [&](u64 run) {
      const u32 row = partition_point(rows.count, [&](u32 other) { return first_run(other + 1) <= run; });
      const u32 part = static_cast<u32>(run) - first_run(row);
      const LongRows earlier = before[row];
      run_starts[run] = rows.starts[row] + part * kRunLength;
      if (row == rows.count) {
        next_starts[earlier.rows()] = earlier.runs();
        return;
      }
      const bool is_long = rows.length(row) > kRunLength;
      run_destinations[run] = is_long ? product_rows + earlier.runs() + part : rows.destination(row);
      if (is_long && part == 0) {
        next_starts[earlier.rows()] = earlier.runs();
        next_destinations[earlier.rows()] = rows.destination(row);
      }
    });
  }
};

// In this and the next, T is the unsigned type of the elements' width.
template <class T>
struct Reorder {
  using Element = T;
  static constexpr const char* kName = "Reorder";
  static constexpr const char* kFile = "sparse/tasks.h";
  const T* source;
  const u32* order;
  u64 count;
  T* target;

  BELAY_SHARED void operator()(u64 /*item*/, Share share) const {
    share.each(count, [&](u64 index) { target[index] = source[order[index]]; });
  }
};

template <class T>
struct SpreadEntries {
  using Element = T;
  static constexpr const char* kName = "SpreadEntries";
  static constexpr const char* kFile = "sparse/tasks.h";
  const u32* entry_rows;
  const u32* entry_columns;
  const T* values;
  u64 entries;
  Strided<T> target;

  BELAY_SHARED void operator()(u64 /*item*/, Share share) const {
    share.each(entries, [&](u64 entry) { target(entry_rows[entry], entry_columns[entry]) = values[entry]; });
  }
};

}  // namespace belay::kernels
