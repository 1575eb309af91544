#pragma once

#include <vector>

#include "core/history.h"
#include "core/range_set.h"

namespace belay {

// Trials that some data depends on and that are not known to be clean. Sorted, and each is there once.
using LaunchSet = std::vector<Submission>;

// Which ranges of an allocation depend on which trials. Work is queued long before a trial's verdict is in, so it is
// the suspicion that flows from inputs to outputs; the data is poisoned if a suspect is then found to have faulted.
//
// Empty, and free of cost, until a user's checked kernel is involved. Guarded by the context's ordering lock.
class Provenance {
 public:
  // Adds the range's suspects.
  void collect(ByteRange range, LaunchSet& suspects);

  // From now on the range depends on these alone.
  void assign(ByteRange range, const LaunchSet& suspects);

  // From now on the range depends on these too.
  void add(ByteRange range, const LaunchSet& suspects);

 private:
  struct Piece {
    ByteRange range;
    LaunchSet suspects;
  };

  std::vector<Piece> pieces_;  // which do not overlap
};

void merge_into(LaunchSet& suspects, const LaunchSet& more);

}  // namespace belay
