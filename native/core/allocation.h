#pragma once

#include <memory>
#include <vector>

#include "base/basics.h"
#include "core/memory_pool.h"
#include "core/provenance.h"
#include "core/sharer.h"
#include "core/stream.h"

namespace belay {

using Sharers = std::vector<std::shared_ptr<Sharer>>;

// A block of a context's memory, for as long as anything on the host refers to it. It may be dropped as soon as the
// work that uses it is submitted. It keeps its context alive.
class Allocation : public std::enable_shared_from_this<Allocation>, Immovable {
 public:
  // Use on_device() or for_staging().
  Allocation(Stream& stream, MemoryPool& pool, size_t bytes, const Purpose& purpose);
  ~Allocation();

  // Over another library's memory. `owner` is dropped after all the work on it has finished.
  Allocation(Context& context, std::byte* address, size_t bytes, std::shared_ptr<Sharer> owner);

  // Device memory that reads as zeros until written. `stream` is the one likely to use it first.
  static std::shared_ptr<Allocation> on_device(Stream& stream, size_t bytes, const Purpose& purpose);

  // Host memory that queued work can reach. No work is using it, and its contents are undefined. If `stream` has many
  // uploads outstanding this waits for it, and never for another stream.
  static std::shared_ptr<Allocation> for_staging(Stream& stream, size_t bytes);

  [[nodiscard]] Context& context() const { return *context_; }
  [[nodiscard]] std::byte* address() const { return block_.address; }
  [[nodiscard]] size_t bytes() const { return bytes_; }

  template <class T>
  [[nodiscard]] T* as(size_t byte_offset = 0) const {
    return reinterpret_cast<T*>(address() + byte_offset);
  }

  [[nodiscard]] Access whole(Access::Mode mode) { return {this, {0, bytes_}, mode}; }

  // The unfinished work that a read or a write of the range would have to wait for.
  [[nodiscard]] Submissions pending_conflicts(ByteRange range, bool writes);

  // The bytes that no work has reached yet.
  [[nodiscard]] RangeSet unwritten();

  // Waits for the checked launches that the range depends on, and refuses it if one has faulted.
  void require_unpoisoned(ByteRange range);

  // Calls `write`, which sets every byte of the range, but by submissions that each set scattered parts and so clear no
  // poison. If it succeeds, the poison that was there before is cleared.
  void overwrite_in_parts(ByteRange range, FunctionRef<void()> write);

  void add_sharer(std::shared_ptr<Sharer> sharer);
  void remove_sharer(const std::shared_ptr<Sharer>& sharer);

 private:
  [[nodiscard]] LaunchSet launches_behind(ByteRange range);

  // The rest is the ordering's own state, guarded by the context's ordering lock.
  friend class Stream;

  History& history() { return block_.history; }
  Provenance& provenance() { return provenance_; }
  [[nodiscard]] const Sharers& sharers() const { return sharers_; }

  // The first work to reach any of these bytes zeroes or overwrites them.
  RangeSet& never_written() { return never_written_; }

  const std::shared_ptr<Context> context_;
  MemoryPool* const pool_;  // null for borrowed memory
  const size_t bytes_;
  const Purpose& purpose_;
  Block block_;
  RangeSet never_written_;
  Provenance provenance_;
  Sharers sharers_;
};

}  // namespace belay
