#pragma once

#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "backends/cuda/blas.h"
#include "backends/cuda/gpu.h"
#include "backends/cuda/graph.h"
#include "core/backend.h"
#include "core/stream.h"

namespace belay::cuda {

class Solver;

// A CUDA stream that does not synchronise with the default one.
class CudaQueue final : public Queue {
 public:
  explicit CudaQueue(Gpu& gpu);

  // Or any stream of another library's, which stays that library's.
  CudaQueue(Gpu& gpu, CUstream foreign);

  ~CudaQueue() override;

  // The queue or the stream belongs to a context on a GPU.
  static CudaQueue& of(Queue& queue) {
    return static_cast<CudaQueue&>(queue);  // NOLINT(cppcoreguidelines-pro-type-static-cast-downcast)
  }
  static CudaQueue& of(const Stream& stream) { return of(stream.queue()); }

  [[nodiscard]] Gpu& gpu() const { return gpu_; }

  // Slow the first time; see call_blas.
  Blas& blas();
  Solver& solver();

  void launch(const std::shared_ptr<const Graph>& graph);

  // For launches that do not depend on each other. They go on streams of their own, between this queue's earlier work
  // and its later, so that each fills what the others leave idle. Call make_side_streams() first.
  void make_side_streams();
  void launch_side_by_side(std::span<const commands::Launch> launches);

  void zero(std::byte* target, size_t bytes) override;
  void copy(std::byte* target, const std::byte* source, size_t bytes) override;
  void launch(const commands::Launch& launch) override;
  void run_after(Queue& other) override;
  void run_after(Marker& marker) override;
  std::unique_ptr<Marker> mark(Timing timing) override;
  bool is_idle() override;
  void wait() override;

 private:
  void launch_on(CUstream stream, const commands::Launch& launch);
  void launch_logged(const std::shared_ptr<const Kernel>& kernel, FunctionRef<CUresult()> launch);

  Gpu& gpu_;
  CUstream stream_ = nullptr;
  bool is_foreign_ = false;
  std::mutex making_mutex_;  // for these three
  std::unique_ptr<Blas> blas_;
  std::unique_ptr<Solver> solver_;
  std::vector<CUstream> side_streams_;  // all or, until that succeeds, some
};

}  // namespace belay::cuda
