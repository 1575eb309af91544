#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <vector>

#include "base/basics.h"
#include "core/backend.h"
#include "core/stream.h"

namespace belay::cuda {

// Where one stream's checked launches report faults: for each, a record in mapped host memory, which the host reads
// with no driver call, and a stop word in device memory, which the launch's other threads poll. Their number bounds the
// launches that can be in flight.
class FaultRecords : Immovable {
 public:
  static constexpr size_t kRecordBytes = 128;

  // The stop word, and then room for a cooperative launch's barrier.
  static constexpr size_t kDeviceBytes = 16;
  static constexpr size_t kWorkspaceBytes = kDeviceBytes - sizeof(uint32_t);

  // Given back when it is destroyed, which must not be before its launch has finished.
  class Lease : Immovable {
   public:
    Lease(FaultRecords& owner, size_t index) : owner_(owner), index_(index) {}
    ~Lease();

    [[nodiscard]] std::byte* record() const { return owner_.records_.get() + index_ * kRecordBytes; }
    [[nodiscard]] std::byte* stop_word() const { return owner_.stop_words_.get() + index_ * kDeviceBytes; }
    [[nodiscard]] std::byte* workspace() const { return stop_word() + sizeof(uint32_t); }

    // Zeroes all three, unless the last launch here had no fault and so left them fit for use.
    void prepare(Stream& stream) const;

   private:
    FaultRecords& owner_;
    size_t index_;
  };

  // Takes its memory straight from the back end: a pooled allocation would keep the context alive, which owns this.
  explicit FaultRecords(Backend& backend);

  // Null if all are in use.
  std::shared_ptr<Lease> take();

 private:
  struct Release {
    Memory* memory;
    void operator()(std::byte* address) const { memory->release(address); }
  };
  using Owned = std::unique_ptr<std::byte, Release>;

  static Owned allocate(Memory& memory, size_t bytes);

  Owned records_;
  Owned stop_words_;

  std::mutex mutex_;
  std::vector<size_t> vacant_;
};

}  // namespace belay::cuda
