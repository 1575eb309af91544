#include "core/transfer.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <cstring>

#include "core/context.h"
#include "core/recorder.h"
#include "core/work.h"

namespace belay {
namespace {

constexpr size_t kChunkBytes = 2 * kMiB;
constexpr size_t kMaxLanes = 12;

// Deals out the chunks of one transfer to its lanes, in order.
class Chunks {
 public:
  explicit Chunks(size_t bytes) : bytes_(bytes) {}

  // Offsets are from the start of the transfer.
  std::optional<ByteRange> next() {
    const size_t begin = next_.fetch_add(kChunkBytes);
    return begin < bytes_ ? std::optional(ByteRange{begin, std::min(bytes_, begin + kChunkBytes)}) : std::nullopt;
  }

  void run_lanes(ThreadPool& threads, bool concurrent, FunctionRef<void()> lane) {
    const size_t lanes = concurrent ? std::min({threads.threads(), kMaxLanes, divide_up(bytes_, kChunkBytes)}) : 1;
    threads.for_each(lanes, [&](size_t) {
      try {
        lane();
      } catch (...) {
        next_ = bytes_;  // stops the other lanes too
        throw;
      }
    });
  }

 private:
  const size_t bytes_;
  std::atomic<size_t> next_ = 0;
};

// Staging memory for one chunk, and the copy that is using it.
class StagingBuffer {
 public:
  explicit StagingBuffer(Stream& stream) : stream_(stream) {}

  // Waits for the copy, if there is one.
  std::byte* wait() {
    if (!staging_) {
      staging_ = Allocation::for_staging(stream_, kChunkBytes);
    }
    if (const std::unique_ptr<Marker> marker = std::move(copied_)) {
      marker->wait();
      stream_.note_finished(ticket_);
      staging_->require_unpoisoned({0, staging_->bytes()});
    }
    return staging_->address();
  }

  // Queues the copy between the staging memory and `device`; its mode gives the direction.
  void start(const Access& device);

 private:
  Stream& stream_;
  std::shared_ptr<Allocation> staging_;
  std::unique_ptr<Marker> copied_;
  Ticket ticket_ = 0;
};

belay_activity direction_of(const Access& device) {
  return device.mode == Access::kRead ? BELAY_ACTIVITY_DOWNLOAD : BELAY_ACTIVITY_UPLOAD;
}

Ticket submit_copy(Stream& stream, const Access& device, Allocation& staging,
                   std::unique_ptr<Marker>* copied = nullptr) {
  const bool downward = device.mode == Access::kRead;
  std::byte* const on_device = device.allocation->address() + device.range.begin;
  Work work(stream);
  work.add({device, staging.whole(downward ? Access::kOverwrite : Access::kRead)},
           commands::Copy{downward ? staging.address() : on_device, downward ? on_device : staging.address(),
                          device.range.size(), direction_of(device)});
  if (copied != nullptr) {
    work.add({}, commands::LibraryCall{[copied](Queue& queue) { *copied = queue.mark(Timing::kUntimed); }, true});
  }
  return work.submit();
}

void StagingBuffer::start(const Access& device) { ticket_ = submit_copy(stream_, device, *staging_, &copied_); }

Access part_of(const Access& whole, ByteRange chunk) {
  return {whole.allocation, {whole.range.begin + chunk.begin, whole.range.begin + chunk.end}, whole.mode};
}

// Device memory is host memory, so the callback works on it directly.
void transfer_in_place(Stream& stream, const Access& access, Fill move, bool concurrent) {
  const auto loop = [&](ThreadPool& threads) {
    Chunks chunks(access.range.size());
    chunks.run_lanes(threads, concurrent, [&] {
      while (const auto chunk = chunks.next()) {
        move(access.allocation->address() + access.range.begin + chunk->begin, chunk->begin, chunk->size());
      }
    });
  };
  Work work(stream);
  work.add({access}, commands::HostLoop{std::cref(loop), {direction_of(access), {}, access.range.size()}});
  if (access.mode == Access::kRead) {
    work.reveal_inputs();
  }
  work.submit();
}

void upload_lane(Stream& stream, const Access& target, Chunks& chunks, Fill fill) {
  std::array buffers{StagingBuffer(stream), StagingBuffer(stream)};
  for (size_t turn = 0; const auto chunk = chunks.next(); ++turn) {
    StagingBuffer& buffer = buffers[turn % buffers.size()];
    fill(buffer.wait(), chunk->begin, chunk->size());
    buffer.start(part_of(target, *chunk));
  }
}

void download_lane(Stream& stream, const Access& source, Chunks& chunks, Drain drain) {
  std::array buffers{StagingBuffer(stream), StagingBuffer(stream)};
  const auto request = [&](StagingBuffer& buffer) {
    const auto chunk = chunks.next();
    if (chunk) {
      buffer.wait();
      buffer.start(part_of(source, *chunk));
    }
    return chunk;
  };
  std::optional<ByteRange> arriving = request(buffers[0]);
  for (size_t turn = 0; arriving; ++turn) {
    const auto following = request(buffers[(turn + 1) % buffers.size()]);
    drain(buffers[turn % buffers.size()].wait(), arriving->begin, arriving->size());
    arriving = following;
  }
}

}  // namespace

void upload(Stream& stream, Allocation& target, ByteRange range, Fill fill, bool concurrent) {
  if (range.empty()) {
    return;
  }
  const Interruption::Redirect uninterrupted(nullptr);
  Context& context = stream.context();
  const Access access{&target, range, Access::kOverwrite};
  if (context.is_host()) {
    transfer_in_place(stream, access, fill, concurrent);
  } else if (range.size() <= kChunkBytes) {
    const auto staging = Allocation::for_staging(stream, range.size());
    fill(staging->address(), 0, range.size());
    submit_copy(stream, access, *staging);
  } else {
    Chunks chunks(range.size());
    chunks.run_lanes(context.threads(), concurrent, [&] { upload_lane(stream, access, chunks, fill); });
  }
}

void download(Stream& stream, Allocation& source, ByteRange range, Drain drain, bool concurrent) {
  Recorder::refuse_on_recording_thread();
  if (range.empty()) {
    return;
  }
  const Interruption::Redirect uninterrupted(nullptr);
  Context& context = stream.context();
  const Access access{&source, range, Access::kRead};
  if (context.is_host()) {
    transfer_in_place(stream, access, drain, concurrent);
  } else if (range.size() <= kChunkBytes) {
    const auto staging = Allocation::for_staging(stream, range.size());
    stream.wait(submit_copy(stream, access, *staging));
    staging->require_unpoisoned({0, range.size()});
    drain(staging->address(), 0, range.size());
  } else {
    source.require_unpoisoned(range);  // now, rather than with part of the host's array written
    Chunks chunks(range.size());
    chunks.run_lanes(context.threads(), concurrent, [&] { download_lane(stream, access, chunks, drain); });
  }
}

void upload(Stream& stream, Allocation& target, ByteRange range, const void* source) {
  const auto fill = [&](std::byte* piece, size_t offset, size_t bytes) {
    std::memcpy(piece, static_cast<const std::byte*>(source) + offset, bytes);
  };
  upload(stream, target, range, fill, true);
}

void download(Stream& stream, Allocation& source, ByteRange range, void* target) {
  const auto drain = [&](const std::byte* piece, size_t offset, size_t bytes) {
    std::memcpy(static_cast<std::byte*>(target) + offset, piece, bytes);
  };
  download(stream, source, range, drain, true);
}

ReadingStream::ReadingStream(Allocation& source, ByteRange range) {
  Recorder::refuse_on_recording_thread();
  const Submissions producers = source.pending_conflicts(range, false);
  if (producers.size() == 1) {
    stream_ = producers.begin()->stream;  // right behind the write: one wait in all
    return;
  }
  // Waiting here keeps a read stream, which others may share, from ever being held up.
  for (const Submission& producer : producers) {
    producer.stream->wait(producer.ticket);
  }
  stream_ = &lease_.emplace(source.context().read_streams()).stream();
}

}  // namespace belay
