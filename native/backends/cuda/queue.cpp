#include "backends/cuda/queue.h"

#include <algorithm>
#include <array>

#include "backends/cuda/solver.h"
#include "base/error.h"
#include "core/context.h"

namespace belay::cuda {
namespace {

// With the queue's own, as many as the driver runs at once by default.
constexpr size_t kSideStreams = 7;

CUdeviceptr device_address(const std::byte* address) { return reinterpret_cast<CUdeviceptr>(address); }

class CudaEvent final : public Marker {
 public:
  CudaEvent(Gpu& gpu, CUstream stream, Timing timing)
      : gpu_(gpu), stream_(stream), launches_before_(gpu.launches().position()) {
    const Gpu::Current current(gpu_);
    gpu_.check(driver().event_create(&event_, timing == Timing::kTimed ? CU_EVENT_DEFAULT : CU_EVENT_DISABLE_TIMING),
               "creating an event");
    const CUresult result = driver().event_record(event_, stream);
    if (result != CUDA_SUCCESS) {
      driver().event_destroy(event_);
    }
    gpu_.check(result, "recording an event");
  }

  // The driver keeps an event for as long as a stream waits for it.
  ~CudaEvent() override {
    ignoring_failure([this] {
      const Gpu::Current current(gpu_);
      driver().event_destroy(event_);
    });
  }

  void hold_back(CUstream stream) {
    const Gpu::Current current(gpu_);
    gpu_.check(driver().stream_wait_event(stream, event_, 0), "ordering two streams");
  }

  bool is_done() override {
    const Gpu::Current current(gpu_);
    return gpu_.check_done(driver().event_query(event_), "querying an event");
  }

  void wait() override {
    const Gpu::Current current(gpu_);
    gpu_.check(driver().event_synchronize(event_), "waiting for an event");
    gpu_.launches().clear(stream_, launches_before_);
  }

  std::chrono::nanoseconds since(Marker& start) override {
    const Gpu::Current current(gpu_);
    float milliseconds = 0;
    gpu_.check(driver().event_elapsed(&milliseconds, dynamic_cast<CudaEvent&>(start).event_, event_), "timing events");
    return std::chrono::round<std::chrono::nanoseconds>(std::chrono::duration<double, std::milli>(milliseconds));
  }

 private:
  Gpu& gpu_;
  CUstream stream_;
  uint64_t launches_before_;
  CUevent event_ = nullptr;
};

}  // namespace

CudaQueue::CudaQueue(Gpu& gpu) : gpu_(gpu) {
  const Gpu::Current current(gpu_);
  gpu_.check(driver().stream_create(&stream_, CU_STREAM_NON_BLOCKING), "creating a stream");
}

CudaQueue::CudaQueue(Gpu& gpu, CUstream foreign) : gpu_(gpu), stream_(foreign), is_foreign_(true) {}

CudaQueue::~CudaQueue() {
  if (is_foreign_) {
    return;
  }
  blas_.reset();
  solver_.reset();
  gpu_.launches().clear(stream_, gpu_.launches().position());
  ignoring_failure([this] {
    const Gpu::Current current(gpu_);
    driver().stream_destroy(stream_);
    std::ranges::for_each(side_streams_, driver().stream_destroy);
  });
}

Blas& CudaQueue::blas() {
  const std::lock_guard lock(making_mutex_);
  if (!blas_) {
    blas_ = std::make_unique<Blas>(gpu_, stream_);
  }
  return *blas_;
}

Solver& CudaQueue::solver() {
  const std::lock_guard lock(making_mutex_);
  if (!solver_) {
    solver_ = std::make_unique<Solver>(gpu_, stream_);
  }
  return *solver_;
}

void CudaQueue::make_side_streams() {
  const std::lock_guard lock(making_mutex_);
  const Gpu::Current current(gpu_);
  side_streams_.reserve(kSideStreams);
  while (side_streams_.size() < kSideStreams) {
    CUstream side = nullptr;
    gpu_.check(driver().stream_create(&side, CU_STREAM_NON_BLOCKING), "creating a stream");
    side_streams_.push_back(side);
  }
}

void CudaQueue::launch_side_by_side(std::span<const commands::Launch> launches) {
  const Gpu::Current current(gpu_);
  const std::span sides = std::span(side_streams_).first(std::min(launches.size() - 1, kSideStreams));
  CudaEvent start(gpu_, stream_, Timing::kUntimed);
  for (CUstream side : sides) {
    start.hold_back(side);
  }
  launch(launches.front());
  try {
    past_retrying([&] {
      for (size_t index = 1; index < launches.size(); ++index) {
        launch_on(sides[(index - 1) % sides.size()], launches[index]);
      }
      for (CUstream side : sides) {
        CudaEvent(gpu_, side, Timing::kUntimed).hold_back(stream_);
      }
    });
  } catch (...) {
    // Nothing else would wait for them.
    std::ranges::for_each(sides, driver().stream_synchronize);
    throw;
  }
}

void CudaQueue::launch(const commands::Launch& launch) { launch_on(stream_, launch); }

void CudaQueue::launch_on(CUstream stream, const commands::Launch& launch) {
  const Grid& grid = launch.grid;
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-static-cast-downcast): a GPU's work holds no other kind
  const auto& kernel = static_cast<const CudaKernel&>(*launch.kernel);
  const auto call = [&](auto function, auto... extra) {
    return function(kernel.function(), grid.blocks[0], grid.blocks[1], grid.blocks[2], grid.threads[0], grid.threads[1],
                    grid.threads[2], static_cast<unsigned>(grid.shared_bytes), stream, launch.parameters, extra...);
  };
  launch_logged(launch.kernel, [&] {
    return grid.is_cooperative ? call(driver().launch_cooperative) : call(driver().launch, nullptr);
  });
}

void CudaQueue::launch(const std::shared_ptr<const Graph>& graph) {
  launch_logged(graph, [&] { return driver().graph_launch(graph->executable(), stream_); });
}

void CudaQueue::launch_logged(const std::shared_ptr<const Kernel>& kernel, FunctionRef<CUresult()> launch) {
  // Each kernel in the log stays loaded, so the queue waits by itself when it has this many, in case the caller never
  // does.
  constexpr size_t kMaxUnfinishedKernels = 256;

  const Gpu::Current current(gpu_);
  const LaunchLog::Launching launching(gpu_.launches(), stream_, kernel);
  if (launching.other_kernels() >= kMaxUnfinishedKernels) {
    wait();
  }
  gpu_.check(launch(), "launching a kernel");
}

void CudaQueue::zero(std::byte* target, size_t bytes) {
  const Gpu::Current current(gpu_);
  gpu_.check(driver().set_bytes(device_address(target), 0, bytes, stream_), "zeroing memory");
}

void CudaQueue::copy(std::byte* target, const std::byte* source, size_t bytes) {
  const Gpu::Current current(gpu_);
  gpu_.check(driver().copy(device_address(target), device_address(source), bytes, stream_), "copying memory");
}

void CudaQueue::run_after(Queue& other) {
  const Gpu::Current current(gpu_);
  CudaEvent(gpu_, dynamic_cast<CudaQueue&>(other).stream_, Timing::kUntimed).hold_back(stream_);
}

void CudaQueue::run_after(Marker& marker) { dynamic_cast<CudaEvent&>(marker).hold_back(stream_); }

std::unique_ptr<Marker> CudaQueue::mark(Timing timing) { return std::make_unique<CudaEvent>(gpu_, stream_, timing); }

bool CudaQueue::is_idle() {
  const Gpu::Current current(gpu_);
  const uint64_t position = gpu_.launches().position();
  const bool idle = gpu_.check_done(driver().stream_query(stream_), "querying a stream");
  if (idle) {
    gpu_.launches().clear(stream_, position);
  }
  return idle;
}

void CudaQueue::wait() {
  const Gpu::Current current(gpu_);
  const uint64_t position = gpu_.launches().position();
  gpu_.check(driver().stream_synchronize(stream_), "waiting for a stream");
  gpu_.launches().clear(stream_, position);
}

}  // namespace belay::cuda
