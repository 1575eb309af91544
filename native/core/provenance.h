#pragma once

#include <map>
#include <vector>

#include "core/history.h"
#include "core/range_set.h"

namespace belay {

// Checked launches that some data depends on and that are not known to be clean. Sorted, and each is there once.
using LaunchSet = std::vector<Submission>;

// Waits for them, and refuses data that was computed from one that has faulted.
void require_no_fault(const LaunchSet& launches);

// Which ranges of an allocation depend on which checked launches. Later work is queued long before such a launch has
// finished, so the dependence flows from inputs to outputs, and the data is poisoned if the launch then proves to have
// faulted.
//
// Empty, and free of cost, until a user's checked kernel is involved. From then on a call's cost is proportional to the
// number of pieces in its range. Guarded by the context's ordering lock.
class Provenance {
 public:
  // Adds the range's launches.
  void collect(ByteRange range, LaunchSet& launches);

  // From now on the range depends on these alone.
  void assign(ByteRange range, const LaunchSet& launches);

  // From now on the range depends on these too.
  void add(ByteRange range, const LaunchSet& launches);

  // From now on the range does not depend on these.
  void remove(ByteRange range, const LaunchSet& launches);

 private:
  struct Piece {
    size_t end;
    LaunchSet launches;
  };
  using Pieces = std::map<size_t, Piece>;

  Pieces::iterator first_ending_after(size_t offset);

  // Makes sure that no piece straddles the offset, and returns the first from there on.
  Pieces::iterator split_at(size_t offset);

  void join_with_next(Pieces::iterator piece);

  Pieces pieces_;  // by their first byte; they do not overlap
};

}  // namespace belay
