#include "backends/cuda/backend.h"

#include <algorithm>
#include <deque>

#include "backends/cuda/foreign.h"
#include "backends/cuda/gpu.h"
#include "backends/cuda/queue.h"
#include "base/error.h"

namespace belay::cuda {
namespace {

// Each may come to hold a cuBLAS handle, and the driver maps streams onto 8 hardware queues by default.
constexpr size_t kMaxStreams = 16;

// The pool keeps up to 1 / kMaxPooledShare of the GPU's memory.
constexpr uint64_t kMaxPooledShare = 4;

class DeviceMemory final : public Memory {
 public:
  explicit DeviceMemory(Gpu& gpu) : gpu_(gpu) {}

  std::byte* allocate(size_t bytes) override {
    const Gpu::Current current(gpu_);
    CUdeviceptr address = 0;
    const CUresult result = driver().allocate(&address, bytes);
    if (result == CUDA_ERROR_OUT_OF_MEMORY) {
      return nullptr;
    }
    gpu_.check(result, "allocating memory");
    ignoring_failure([&] { gpu_.own_blocks().add(address); });
    return reinterpret_cast<std::byte*>(address);  // NOLINT(performance-no-int-to-ptr): addressing is unified
  }

  void release(std::byte* address) noexcept override {
    ignoring_failure([&] {
      gpu_.own_blocks().remove(reinterpret_cast<CUdeviceptr>(address));
      const Gpu::Current current(gpu_);
      driver().free(reinterpret_cast<CUdeviceptr>(address));
    });
  }

 private:
  Gpu& gpu_;
};

// Page-locked, and at the same address for kernels as for the host.
class PinnedMemory final : public Memory {
 public:
  explicit PinnedMemory(Gpu& gpu) : gpu_(gpu) {}

  std::byte* allocate(size_t bytes) override {
    const Gpu::Current current(gpu_);
    void* address = nullptr;
    const CUresult result = driver().allocate_host(&address, bytes, CU_MEMHOSTALLOC_DEVICEMAP);
    if (result == CUDA_ERROR_OUT_OF_MEMORY) {
      return nullptr;
    }
    gpu_.check(result, "allocating staging memory");
    return static_cast<std::byte*>(address);
  }

  void release(std::byte* address) noexcept override {
    ignoring_failure([&] {
      const Gpu::Current current(gpu_);
      driver().free_host(address);
    });
  }

 private:
  Gpu& gpu_;
};

class CudaBackend final : public Backend {
 public:
  CudaBackend(const DeviceInfo& device, Gpu& gpu)
      : Backend(device), gpu_(gpu), device_memory_(gpu), staging_memory_(gpu) {
    gpu.activate();
  }

  [[nodiscard]] Traits traits() const override {
    return {.is_host = false,
            .max_streams = kMaxStreams,
            .max_pooled_bytes = device().memory_bytes / kMaxPooledShare,
            .launch_cycles = gpu_.cycles_per_launch() * device().processors};
  }
  Memory& device_memory() override { return device_memory_; }
  Memory& staging_memory() override { return staging_memory_; }
  std::unique_ptr<Queue> make_queue() override { return std::make_unique<CudaQueue>(gpu_); }
  std::unique_ptr<Queue> foreign_queue(void* stream) override {
    return std::make_unique<CudaQueue>(gpu_, checked_foreign_stream(gpu_, stream));
  }
  ForeignMemory inspect_foreign_memory(const std::byte* address, size_t bytes) override {
    return checked_foreign_memory(gpu_, reinterpret_cast<CUdeviceptr>(address), bytes);
  }
  void require_alive() const override { gpu_.require_alive(); }

 private:
  Gpu& gpu_;
  DeviceMemory device_memory_;
  PinnedMemory staging_memory_;
};

struct Inventory {
  Inventory() {
    try {
      int count = 0;
      const CUresult result = driver().device_get_count(&count);
      if (result != CUDA_SUCCESS) {
        fail(BELAY_ERROR_UNAVAILABLE, "the NVIDIA driver cannot list its GPUs: {}; check nvidia-smi",
             driver().describe(result));
      }
      if (count == 0) {
        fail(BELAY_ERROR_UNAVAILABLE, "the NVIDIA driver lists no GPU; check nvidia-smi and CUDA_VISIBLE_DEVICES");
      }
      for (int ordinal = 0; ordinal < count; ++ordinal) {
        devices.push_back(gpus.emplace_back(ordinal).info());
      }
    } catch (const Error& error) {
      devices = {{.kind = BELAY_DEVICE_CUDA, .id = "cuda:0", .name = "no GPU", .details = "", .reason = error.what()}};
    }
  }

  std::deque<Gpu> gpus;
  std::vector<DeviceInfo> devices;
};

}  // namespace

const std::vector<DeviceInfo>& devices() { return immortal<Inventory>().devices; }

std::unique_ptr<Backend> make_backend(const DeviceInfo& device) {
  const auto is_it = [&](const Gpu& gpu) { return gpu.info().id == device.id; };
  return std::make_unique<CudaBackend>(device, *std::ranges::find_if(immortal<Inventory>().gpus, is_it));
}

}  // namespace belay::cuda
