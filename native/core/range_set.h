#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "base/basics.h"

namespace belay {

struct ByteRange {
  size_t begin = 0;
  size_t end = 0;

  [[nodiscard]] size_t size() const { return end - begin; }
  [[nodiscard]] bool empty() const { return begin == end; }
  [[nodiscard]] bool overlaps(ByteRange other) const {
    return !empty() && !other.empty() && begin < other.end && other.begin < end;
  }
  [[nodiscard]] bool touches(ByteRange other) const { return begin <= other.end && other.begin <= end; }
  [[nodiscard]] bool contains(ByteRange other) const { return begin <= other.begin && other.end <= end; }
  [[nodiscard]] ByteRange spanning(ByteRange other) const {
    return {std::min(begin, other.begin), std::max(end, other.end)};
  }
};

// A set of bytes, as a few ranges that do not overlap.
class RangeSet {
 public:
  // The range must not overlap the set.
  void add(ByteRange range);

  // Calls removed(piece) for each piece of the set that lies within `range`, just before taking it out.
  void remove(ByteRange range, FunctionRef<void(ByteRange)> removed);

  [[nodiscard]] size_t pieces() const { return ranges_.size(); }

 private:
  std::vector<ByteRange> ranges_;  // in no order
};

}  // namespace belay
