#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/range_set.h"

namespace belay {

class Stream;

// Numbers a stream's submissions, from 1.
using Ticket = uint64_t;

// One submission.
struct Submission {
  Stream* stream;
  Ticket ticket;

  auto operator<=>(const Submission&) const = default;
};

// At most one entry per stream: the latest, which stands for all before it.
class Submissions {
 public:
  void add(Submission submission);

  // Whether the submission is one of these, or comes before one on its stream.
  [[nodiscard]] bool covers(Submission submission) const;

  [[nodiscard]] auto begin() const { return entries_.begin(); }
  [[nodiscard]] auto end() const { return entries_.end(); }
  [[nodiscard]] size_t size() const { return entries_.size(); }

 private:
  std::vector<Submission> entries_;
};

// The reads and writes of one block of memory that may not have finished.
//
// It stays with the block when that is freed and reused, so "a free waits for all readers" is no special case: the next
// owner's first write conflicts with them like any other.
//
// Guarded by the context's ordering lock while the block is allocated, and by the pool's lock while it is not.
class History {
 public:
  // Adds the unfinished submissions that must come before such an access, leaving out those on `except`, which may be
  // null.
  void find_conflicts(ByteRange range, bool writes, const Stream* except, Submissions& conflicts) const;

  void record(Submission submission, ByteRange range, bool writes);

  // Whether every use is known to have finished, or is on `except`, which may be null.
  [[nodiscard]] bool is_settled(const Stream* except) const;

  // Waits for every use. The caller must be the block's only user.
  void wait();

 private:
  struct Use {
    Submission submission;
    ByteRange range;
    bool writes;

    [[nodiscard]] bool is_finished() const;
  };

  std::vector<Use> uses_;
};

}  // namespace belay
