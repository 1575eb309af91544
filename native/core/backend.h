// What the core needs from a back end, one small interface per role. Operations are not here: each family has its own.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>

#include "base/basics.h"
#include "belay/device.h"
#include "core/command.h"

namespace belay {

struct DeviceInfo {
  belay_device_kind kind = BELAY_DEVICE_CPU;
  int ordinal = 0;  // among those of its kind
  std::string id;
  std::string name;
  std::string details;
  std::string reason;
  uint64_t memory_bytes = 0;
  uint64_t processors = 0;
  bool usable = false;
};

// Raw memory. Both calls may be slow; the pool keeps them rare.
class Memory : Immovable {
 public:
  virtual ~Memory() = default;

  // Null when the memory is exhausted.
  virtual std::byte* allocate(size_t bytes) = 0;
  virtual void release(std::byte* address) noexcept = 0;
};

// A point in a queue.
class Marker : Immovable {
 public:
  virtual ~Marker() = default;

  virtual bool is_done() = 0;
  virtual void wait() = 0;

  // Both markers are timed, done, and of one back end.
  virtual std::chrono::nanoseconds since(Marker& start) = 0;
};

enum class Timing : uint8_t { kUntimed, kTimed };

// Runs work in order. Calls that add work are serialised by the owning Stream; the others come from any thread.
class Queue : Immovable {
 public:
  virtual ~Queue() = default;

  // These add work.
  virtual void zero(std::byte* target, size_t bytes) = 0;
  virtual void copy(std::byte* target, const std::byte* source, size_t bytes) = 0;  // device or staging memory
  virtual void launch(const commands::Launch& launch) = 0;
  virtual void run_after(Queue& other) = 0;  // after all that `other` holds now
  virtual void run_after(Marker& marker) = 0;
  virtual std::unique_ptr<Marker> mark(Timing timing) = 0;

  // These concern the work added so far.
  virtual bool is_idle() = 0;
  virtual void wait() = 0;
};

struct ForeignMemory {
  uint64_t identity = 0;   // distinguishes its allocation from any earlier or later one at the same address
  bool is_belays = false;  // the allocation is one of Belay's own, in this or another context
};

class Backend : Immovable {
 public:
  struct Traits {
    // Device memory is host memory, and work is done by the time the call that adds it returns.
    bool is_host;
    size_t max_streams;
    uint64_t max_pooled_bytes;

    // The most work that a built-in launch may have, in cycles of all the multiprocessors. The host has no such bound.
    uint64_t launch_cycles = UINT64_MAX;
  };

  // `device` lives as long as the process.
  explicit Backend(const DeviceInfo& device) : device_(device) {}
  virtual ~Backend() = default;

  [[nodiscard]] const DeviceInfo& device() const { return device_; }
  [[nodiscard]] virtual Traits traits() const = 0;

  virtual Memory& device_memory() = 0;

  // Host memory that queued work can read and write.
  virtual Memory& staging_memory() = 0;

  virtual std::unique_ptr<Queue> make_queue() = 0;

  // A queue that stands for another library's stream, and does not own it. Refuses one that it cannot be ordered with.
  virtual std::unique_ptr<Queue> foreign_queue(void* stream) = 0;

  // Refuses another library's memory, which is not empty, unless the device can use all of it.
  virtual ForeignMemory inspect_foreign_memory(const std::byte* address, size_t bytes) = 0;

  // Throws if a fault has been seen. Costs one load.
  virtual void require_alive() const = 0;

 private:
  const DeviceInfo& device_;
};

}  // namespace belay
