// Moves a contiguous range of bytes between the host and an allocation.
//
// Queued work never points at the caller's memory: on a GPU the bytes go through staging memory, a chunk at a time.
// One thread cannot copy at the bus's rate, so a long transfer runs in several lanes, each of which copies one chunk on
// the host while its other is on the bus.
#pragma once

#include <memory>
#include <optional>
#include <span>

#include "base/basics.h"
#include "core/allocation.h"
#include "core/stream_pool.h"

namespace belay {

// Copy `bytes` at `offset` from the start of the transfer. Pieces start on a multiple of every element size.
using Fill = FunctionRef<void(std::byte* target, size_t offset, size_t bytes)>;
using Drain = FunctionRef<void(const std::byte* source, size_t offset, size_t bytes)>;

// With `concurrent`, the callback may run on several threads at once.
void upload(Stream& stream, Allocation& target, ByteRange range, Fill fill, bool concurrent);
void download(Stream& stream, Allocation& source, ByteRange range, Drain drain, bool concurrent);

// The same, for plain host memory.
void upload(Stream& stream, Allocation& target, ByteRange range, const void* source);
void download(Stream& stream, Allocation& source, ByteRange range, void* target);

// New device memory that holds the values. No other call can see it yet, so uploading it ahead of the call's Work does
// not split the call into two steps.
template <class Values>
std::shared_ptr<Allocation> uploaded(Stream& stream, const Values& values, const Purpose& purpose) {
  auto memory = Allocation::on_device(stream, std::span(values).size_bytes(), purpose);
  upload(stream, *memory, {0, memory->bytes()}, values.data());
  return memory;
}

// The stream on which a range can be read soonest, waiting for no more than what its producers have queued.
class ReadingStream : Immovable {
 public:
  ReadingStream(Allocation& source, ByteRange range);

  [[nodiscard]] Stream& get() const { return *stream_; }

 private:
  std::optional<StreamPool::Lease> lease_;
  Stream* stream_;
};

}  // namespace belay
