#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <vector>

#include "base/basics.h"
#include "core/backend.h"
#include "kernels/common/faults.h"

namespace belay {

class Stream;

// Where one stream's checked work reports faults. A record's data is in staging memory, which the host reads with no
// driver call, and its stop word is in device memory, where the kernel's other threads poll it. The number of records
// bounds the checked work that can be in flight.
class FaultRecords : Immovable {
 public:
  // Given back when it is destroyed, which must not be before its work has finished.
  class Lease : Immovable {
   public:
    Lease(FaultRecords& owner, size_t index) : owner_(owner), index_(index) {}
    ~Lease();

    [[nodiscard]] kernels::FaultSlot slot() const;

   private:
    FaultRecords& owner_;
    size_t index_;
  };

  explicit FaultRecords(Stream& stream) : stream_(stream) {}

  // A record that holds no fault. If all are in use, this waits for the stream.
  std::shared_ptr<Lease> take();

 private:
  struct Release {
    Memory* memory;
    void operator()(std::byte* address) const { memory->release(address); }
  };
  using Owned = std::unique_ptr<std::byte, Release>;

  // Null if all are in use.
  std::shared_ptr<Lease> try_take();
  void allocate();  // needs the lock

  Stream& stream_;

  // Made at first need, straight from the back end: a pooled allocation would keep the context alive, which owns this.
  Owned data_;
  Owned stop_words_;

  std::mutex mutex_;
  std::vector<size_t> vacant_;
};

}  // namespace belay
