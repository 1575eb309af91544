#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <mutex>
#include <type_traits>

#include "backends/cuda/blas.h"
#include "backends/cuda/fault_records.h"
#include "backends/cuda/gpu.h"
#include "core/backend.h"
#include "core/stream.h"

namespace belay::cuda {

struct LaunchShape {
  uint64_t blocks;
  unsigned threads;
  size_t shared_bytes = 0;
  bool is_cooperative = false;
};

// Any launch that fits the device.
struct Grid {
  std::array<unsigned, 3> blocks;
  std::array<unsigned, 3> threads;
  size_t shared_bytes;
  bool is_cooperative;

  [[nodiscard]] uint64_t block_count() const { return uint64_t{blocks[0]} * blocks[1] * blocks[2]; }
  [[nodiscard]] uint64_t block_threads() const { return uint64_t{threads[0]} * threads[1] * threads[2]; }
};

// For a kernel whose threads loop over the items, so that any number of them fits one launch.
inline LaunchShape looping_over(uint64_t items, unsigned threads) {
  constexpr uint64_t kMaxBlocks = uint64_t{1} << 16;
  return {std::min(divide_up(items, threads), kMaxBlocks), threads};
}

// A CUDA stream that does not synchronise with the default one.
class CudaQueue final : public Queue {
 public:
  explicit CudaQueue(Gpu& gpu);
  ~CudaQueue() override;

  // The stream belongs to a context on a GPU.
  static CudaQueue& of(const Stream& stream) {
    return static_cast<CudaQueue&>(stream.queue());  // NOLINT(cppcoreguidelines-pro-type-static-cast-downcast)
  }

  [[nodiscard]] Gpu& gpu() const { return gpu_; }

  // Slow the first time; see blas_for.
  Blas& blas();

  // Made at first need.
  FaultRecords& fault_records(Backend& backend);

  // Beyond 48 KiB of shared memory, static and dynamic together, a kernel must opt in to its dynamic part.
  void allow_shared_bytes(Kernel kernel, size_t bytes);

  void launch_grid(Kernel kernel, const Grid& grid, void** parameters);

  // A kernel's one parameter is a struct that host and device take from the same header, so they cannot disagree.
  template <class Arguments>
  void launch(Kernel kernel, LaunchShape shape, const Arguments& arguments) {
    static_assert(std::is_trivially_copyable_v<Arguments>);
    launch_with(kernel, shape, &arguments);
  }

  void zero(std::byte* target, size_t bytes) override;
  void copy(std::byte* target, const std::byte* source, size_t bytes) override;
  void run_after(Queue& other) override;
  void run_after(Marker& marker) override;
  std::unique_ptr<Marker> mark(Timing timing) override;
  bool is_idle() override;
  void wait() override;

 private:
  void launch_with(Kernel kernel, LaunchShape shape, const void* arguments);

  Gpu& gpu_;
  CUstream stream_ = nullptr;
  std::mutex making_mutex_;  // for these two
  std::unique_ptr<Blas> blas_;
  std::unique_ptr<FaultRecords> fault_records_;
};

// These are slow the first time, so call them before the submission.
Kernel kernel_for(const Stream& stream, const std::string& name, FunctionRef<compiler::Program()> program);
Kernel kernel_for(const Stream& stream, const KernelName& name);
Blas& blas_for(const Stream& stream);

}  // namespace belay::cuda
