#pragma once

#include <memory>

#include "families/similarity/string_set.h"
#include "families/similarity/symbol_job.h"

namespace belay::similarity {

class IndexedJoin;

// What a tile compares: two sides of strings, or of records.
class AllPairs : Immovable {
 public:
  virtual ~AllPairs() = default;

  // For records, the sets of any one field: they have the sides' sizes and keys.
  [[nodiscard]] virtual const StringSet& left() const = 0;
  [[nodiscard]] virtual const StringSet& right() const = 0;

  // The work of comparing one left item with `pairs` right ones, counted in pairs of short strings.
  [[nodiscard]] virtual uint64_t work_of(uint32_t left, uint64_t pairs) const = 0;

  // Each tile builds the masks of all the right strings, and needs this many left ones to amortise that.
  [[nodiscard]] virtual uint64_t least_tile_rows() const { return 128; }

  // Scores some left ones, with temporaries that do not grow with the number of pairs.
  virtual void run(Work& work, Rows rows, const Output& output) = 0;

  // Null if comparing all pairs is quicker.
  virtual std::unique_ptr<IndexedJoin> choose_index(Stream& stream, float cutoff, uint64_t best) = 0;
};

}  // namespace belay::similarity
