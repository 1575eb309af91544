#pragma once

#include <memory>
#include <mutex>

#include "backends/cuda/blas.h"
#include "backends/cuda/fault_records.h"
#include "backends/cuda/gpu.h"
#include "core/backend.h"
#include "core/stream.h"

namespace belay::cuda {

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

  void zero(std::byte* target, size_t bytes) override;
  void copy(std::byte* target, const std::byte* source, size_t bytes) override;
  void launch(const commands::Launch& launch) override;
  void run_after(Queue& other) override;
  void run_after(Marker& marker) override;
  std::unique_ptr<Marker> mark(Timing timing) override;
  bool is_idle() override;
  void wait() override;

 private:
  Gpu& gpu_;
  CUstream stream_ = nullptr;
  std::mutex making_mutex_;  // for these two
  std::unique_ptr<Blas> blas_;
  std::unique_ptr<FaultRecords> fault_records_;
};

}  // namespace belay::cuda
