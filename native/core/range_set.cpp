#include "core/range_set.h"

#include <algorithm>

namespace belay {

void RangeSet::add(ByteRange range) {
  if (!range.empty()) {
    ranges_.push_back(range);
  }
}

void RangeSet::remove(ByteRange range, FunctionRef<void(ByteRange)> removed) {
  for (size_t index = ranges_.size(); index-- > 0;) {
    const ByteRange own = ranges_[index];
    if (!own.overlaps(range)) {
      continue;
    }
    const ByteRange piece{std::max(own.begin, range.begin), std::min(own.end, range.end)};
    ranges_.reserve(ranges_.size() + 1);  // so that nothing can fail once the caller has been told
    removed(piece);
    ranges_.erase(ranges_.begin() + static_cast<ptrdiff_t>(index));
    add({own.begin, piece.begin});
    add({piece.end, own.end});
  }
}

}  // namespace belay
