#pragma once

#include <memory>

#include "core/basics.h"
#include "core/memory_pool.h"
#include "core/stream.h"

namespace belay {

// A block of a context's memory, for as long as anything on the host refers to it. It may be dropped as soon as the
// work that uses it is submitted. It keeps its context alive.
class Allocation : Immovable {
 public:
  // Use the two functions below.
  Allocation(Context& context, MemoryPool& pool, size_t bytes, Purpose purpose, const Stream* stream);
  ~Allocation() { pool_.give_back(std::move(block_), bytes_, purpose_); }

  // Device memory that reads as zeros until written. `stream` is the one likely to use it first.
  static std::shared_ptr<Allocation> on_device(Stream& stream, size_t bytes, Purpose purpose);

  // Host memory that queued work can reach. No work is using it, and its contents are undefined.
  static std::unique_ptr<Allocation> for_staging(Context& context, size_t bytes);

  [[nodiscard]] Context& context() const { return *context_; }
  [[nodiscard]] std::byte* address() const { return block_.address; }
  [[nodiscard]] size_t bytes() const { return bytes_; }

  template <class T>
  [[nodiscard]] T* as(size_t byte_offset = 0) const {
    return reinterpret_cast<T*>(address() + byte_offset);
  }

  [[nodiscard]] Access whole(Access::Mode mode) { return {this, {0, bytes_}, mode}; }

  // The streams whose writes to the range may not have finished.
  [[nodiscard]] Submissions pending_writes(ByteRange range);

 private:
  // The rest is the ordering's own state, guarded by the context's ordering lock.
  friend class Stream;

  History& history() { return block_.history; }

  // Bytes from here on have never been written. The first work to reach them zeroes them or overwrites them.
  [[nodiscard]] size_t initialised_bytes() const { return initialised_bytes_; }
  void set_initialised_bytes(size_t bytes) { initialised_bytes_ = bytes; }

  const std::shared_ptr<Context> context_;
  MemoryPool& pool_;
  const size_t bytes_;
  const Purpose purpose_;
  Block block_;
  size_t initialised_bytes_ = 0;
};

}  // namespace belay
