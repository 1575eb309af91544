#include "user_kernels/launches/device_heap.h"

#include <map>
#include <mutex>

#include "backends/cuda/queue.h"
#include "base/error.h"
#include "core/context.h"
#include "core/work.h"
#include "user_kernels/interpreter/heap.h"

namespace belay::launches {
namespace {

using cuda::driver;
using cuda::Gpu;

// The device memory in which checked kernels record their live allocations. Like the heap, it lasts as long as the
// process.
struct HeapState {
  std::byte* address = nullptr;
  uint64_t heap_bytes = 0;
};

class HeapStates {
 public:
  // Held from reading a heap's size until its state is made, so that the size cannot change in between.
  std::mutex sizing_mutex;

  HeapState get(const Gpu& gpu) {
    const std::lock_guard lock(mutex_);
    return of_gpus_[&gpu];
  }

  void set(const Gpu& gpu, HeapState state) {
    const std::lock_guard lock(mutex_);
    of_gpus_[&gpu] = state;
  }

 private:
  std::mutex mutex_;
  std::map<const Gpu*, HeapState> of_gpus_;
};

uint64_t get_limit(Gpu& gpu, CUlimit limit) {
  const Gpu::Current current(gpu);
  size_t value = 0;
  gpu.check(driver().context_get_limit(&value, limit), "reading a limit of the device");
  return value;
}

CUresult set_limit(Gpu& gpu, CUlimit limit, uint64_t value) {
  const Gpu::Current current(gpu);
  return driver().context_set_limit(limit, value);
}

// Waits until the state is zeroed, since launches on any stream will use it.
HeapState make_heap_state(Stream& stream, Gpu& gpu) {
  const uint64_t heap_bytes = get_limit(gpu, CU_LIMIT_MALLOC_HEAP_SIZE);
  const uint64_t bytes = checks::heap_state_bytes(heap_bytes);
  Memory& memory = stream.context().backend().device_memory();
  const auto release = [&](std::byte* address) { memory.release(address); };
  std::unique_ptr<std::byte, decltype(release)> block(memory.allocate(bytes), release);
  if (!block) {
    fail(BELAY_ERROR_OUT_OF_MEMORY, "{} has no room for the {} that checks of its heap need", gpu.info().id,
         describe_bytes(bytes));
  }
  Work work(stream);
  work.add({}, commands::Zero{block.get(), bytes});
  stream.wait(work.submit());
  return {block.release(), heap_bytes};
}

HeapState heap_state_for(Stream& stream, Gpu& gpu, bool allocates) {
  auto& states = immortal<HeapStates>();
  if (const HeapState state = states.get(gpu); state.address != nullptr || !allocates) {
    return state;
  }
  const std::lock_guard sizing(states.sizing_mutex);
  if (states.get(gpu).address == nullptr) {
    stream.context().making_room([&] { states.set(gpu, make_heap_state(stream, gpu)); });
  }
  return states.get(gpu);
}

// Gives the size that the heap has afterwards.
uint64_t resize_heap(Gpu& gpu, uint64_t bytes) {
  auto& states = immortal<HeapStates>();
  const std::lock_guard sizing(states.sizing_mutex);
  const uint64_t present = get_limit(gpu, CU_LIMIT_MALLOC_HEAP_SIZE);
  if (bytes == present || states.get(gpu).address != nullptr) {
    return present;
  }
  const CUresult result = set_limit(gpu, CU_LIMIT_MALLOC_HEAP_SIZE, bytes);
  if (result == CUDA_ERROR_INVALID_VALUE) {
    return present;
  }
  gpu.check(result, "sizing the heap");
  return bytes;
}

// Gives the size that each thread's stack has afterwards.
uint64_t grow_stacks(Context& context, Gpu& gpu, uint64_t bytes) {
  context.making_room([&] {
    const std::lock_guard sizing(immortal<HeapStates>().sizing_mutex);
    if (get_limit(gpu, CU_LIMIT_STACK_SIZE) < bytes) {
      gpu.check(set_limit(gpu, CU_LIMIT_STACK_SIZE, bytes), "growing the threads' stacks");
    }
  });
  return get_limit(gpu, CU_LIMIT_STACK_SIZE);
}

}  // namespace

void reserve_kernel_stack_bytes(Context& context, uint64_t bytes) {
  constexpr uint64_t kMostBytes = 500 * kKiB;  // a thread has 512 KiB of local memory, of which the driver takes some
  if (bytes > kMostBytes) {
    fail(BELAY_ERROR_LIMIT, "a stack of {} for each thread is more than the limit of {}",
         describe_bytes(bytes, kMostBytes), describe_bytes(kMostBytes, bytes));
  }
  if (!context.is_host()) {
    grow_stacks(context, cuda::CudaQueue::of(StreamPool::Lease(context.read_streams()).stream()).gpu(), bytes);
  }
}

void set_kernel_heap_bytes(Context& context, uint64_t bytes) {
  const DeviceInfo& device = context.backend().device();
  if (bytes == 0 || bytes > device.memory_bytes) {
    fail(BELAY_ERROR_ARGUMENT, "a heap of {} is out of range: it must be from 1 byte to the {} of {}",
         describe_bytes(bytes, device.memory_bytes), describe_bytes(device.memory_bytes, bytes), device.id);
  }
  const uint64_t present =
      context.is_host()
          ? interpreter::Heap::instance().resize(bytes)
          : resize_heap(cuda::CudaQueue::of(StreamPool::Lease(context.read_streams()).stream()).gpu(), bytes);
  if (present != bytes) {
    fail(BELAY_ERROR_ARGUMENT,
         "the heap of {} stays at {}, because a kernel that allocates has already run in this process", device.id,
         describe_bytes(present));
  }
}

void provide_heap_and_stack(Stream& stream, const checks::KernelPlan& plan, checks::Launch& launch) {
  Gpu& gpu = cuda::CudaQueue::of(stream).gpu();
  const HeapState heap = heap_state_for(stream, gpu, plan.allocates);
  launch.heap_state = reinterpret_cast<uint64_t>(heap.address);
  launch.heap_bytes = heap.heap_bytes;

  if (plan.is_recursive) {
    launch.stack_bytes = grow_stacks(stream.context(), gpu, checks::kRecursiveStackBytes);
  }
}

}  // namespace belay::launches
