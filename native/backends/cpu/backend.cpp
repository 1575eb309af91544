#include "backends/cpu/backend.h"

#include <algorithm>
#include <cstring>

#include "backends/cpu/instruction_set.h"
#include "base/error.h"
#include "base/text.h"
#include "system/system.h"

namespace belay::cpu {
namespace {

// A stream here is only a lock and two counters, and sharing one makes its users take turns.
constexpr size_t kMaxStreams = 256;

// The rest of the process needs this memory too.
constexpr uint64_t kMaxPooledBytes = 512 * kMiB;
constexpr uint64_t kMaxPooledShare = 16;

class HostMemory final : public Memory {
 public:
  std::byte* allocate(size_t bytes) override { return system::allocate_aligned(bytes); }
  void release(std::byte* address) noexcept override { system::free_aligned(address); }
};

class ClockMarker final : public Marker {
 public:
  bool is_done() override { return true; }
  void wait() override {}
  std::chrono::nanoseconds since(Marker& start) override { return time_ - dynamic_cast<ClockMarker&>(start).time_; }

 private:
  const std::chrono::steady_clock::time_point time_ = std::chrono::steady_clock::now();
};

// Nothing is ever left queued, so there is nothing to wait for or to run after.
class InlineQueue final : public Queue {
 public:
  void zero(std::byte* target, size_t bytes) override { std::memset(target, 0, bytes); }
  void copy(std::byte* target, const std::byte* source, size_t bytes) override { std::memcpy(target, source, bytes); }
  void launch(const commands::Launch& launch) override {
    fail(BELAY_ERROR_UNAVAILABLE, "{} needs a GPU, and this context is on the CPU", launch.kernel->name());
  }
  void run_after(Queue& /*other*/) override {}
  void run_after(Marker& /*marker*/) override {}
  std::unique_ptr<Marker> mark(Timing /*timing*/) override { return std::make_unique<ClockMarker>(); }
  bool is_idle() override { return true; }
  void wait() override {}
};

class CpuBackend final : public Backend {
 public:
  using Backend::Backend;
  [[nodiscard]] Traits traits() const override {
    return {.is_host = true,
            .max_streams = kMaxStreams,
            .max_pooled_bytes = std::min(kMaxPooledBytes, device().memory_bytes / kMaxPooledShare)};
  }
  Memory& device_memory() override { return memory_; }
  Memory& staging_memory() override { return memory_; }
  std::unique_ptr<Queue> make_queue() override { return std::make_unique<InlineQueue>(); }
  std::unique_ptr<Queue> foreign_queue(void* stream) override {
    if (stream != nullptr) {
      fail(BELAY_ERROR_ARGUMENT, "the other library's stream is given, but the CPU has no streams to order it with");
    }
    return make_queue();
  }
  ForeignMemory inspect_foreign_memory(const std::byte* /*address*/, size_t /*bytes*/) override { return {}; }
  void require_alive() const override {}

 private:
  HostMemory memory_;
};

}  // namespace

const DeviceInfo& device() {
  static const auto* const info = new DeviceInfo{.kind = BELAY_DEVICE_CPU,
                                                 .id = "cpu",
                                                 .name = system::processor_name(),
                                                 .details = format_text("{} instructions", name_of(instruction_set())),
                                                 .reason = "",
                                                 .memory_bytes = system::usable_memory_bytes(),
                                                 .processors = system::usable_threads(),
                                                 .usable = true};
  return *info;
}

std::unique_ptr<Backend> make_backend(const DeviceInfo& device) { return std::make_unique<CpuBackend>(device); }

}  // namespace belay::cpu
