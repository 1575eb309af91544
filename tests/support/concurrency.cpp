#include "support/concurrency.h"

#include <exception>
#include <latch>
#include <thread>
#include <vector>

#include "support/arrays.h"
#include "support/environment.h"
#include "support/errors.h"

namespace belay::test {
namespace {

// Powers of two, so that every partial sum is exact.
constexpr size_t kGpuSize = 1024;
constexpr size_t kCpuSize = 128;
constexpr size_t kDepthFactor = 4;
constexpr size_t kSteps = 8;

}  // namespace

void run_on_threads(size_t count, const std::function<void(size_t)>& body) {
  std::latch start(static_cast<std::ptrdiff_t>(count));
  std::vector<std::jthread> threads;
  threads.reserve(count);
  for (size_t index = 0; index < count; ++index) {
    threads.emplace_back([&, index] {
      start.arrive_and_wait();
      try {
        body(index);
      } catch (const std::exception& error) {
        ADD_FAILURE() << "thread " << index << ": " << error.what();
      }
    });
  }
}

SlowWork::SlowWork(belay_stream stream, bool on_gpu)
    : size_(on_gpu && !is_gpu_simulated() ? kGpuSize : kCpuSize),
      ones_(upload(stream, BELAY_F32, Matrix(size_, kDepthFactor * size_, 1.0))) {
  // The first product loads libraries, during which all queued work would finish.
  occupy(stream);
  check(belay_stream_wait(stream));
}

belay_view SlowWork::new_target(belay_stream stream, double value) const {
  return upload(stream, BELAY_F32, filled(value));
}

void SlowWork::add_one(belay_stream stream, belay_view target) const {
  belay_matmul_options options = BELAY_MATMUL_OPTIONS_INIT;
  options.alpha = 1 / static_cast<double>(kSteps * kDepthFactor * size_);
  options.beta = 1;
  for (size_t step = 0; step < kSteps; ++step) {
    check(belay_matmul_into(stream, target, ones_, transposed(ones_), &options));
  }
}

void SlowWork::occupy(belay_stream stream) const {
  const belay_view scratch = new_matrix(stream, BELAY_F32, size_, size_);
  add_one(stream, scratch);
  destroy(scratch);
}

}  // namespace belay::test
