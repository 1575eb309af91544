#include "backends/cuda/foreign.h"

#include <array>
#include <cstdint>

#include "base/error.h"

namespace belay::cuda {
namespace {

constexpr const char* kUsePrimaryContext =
    "belongs to another CUDA context than the device's primary one; make it after cuDevicePrimaryCtxRetain and "
    "cuCtxSetCurrent, in place of cuCtxCreate";

// The memory type is 0 for an address that the driver does not know.
struct AddressRecord {
  unsigned memory_type = 0;
  int ordinal = 0;
  CUcontext context = nullptr;  // null for memory that all of the device's contexts can use
  CUdeviceptr begin = 0;
  size_t bytes = 0;
  uint64_t id = 0;
};

AddressRecord look_up(Gpu& gpu, CUdeviceptr address) {
  std::array attributes{CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL,
                        CU_POINTER_ATTRIBUTE_CONTEXT,     CU_POINTER_ATTRIBUTE_RANGE_START_ADDR,
                        CU_POINTER_ATTRIBUTE_RANGE_SIZE,  CU_POINTER_ATTRIBUTE_BUFFER_ID};
  AddressRecord record;
  std::array<void*, attributes.size()> values{&record.memory_type, &record.ordinal, static_cast<void*>(&record.context),
                                              &record.begin,       &record.bytes,   &record.id};
  gpu.check(driver().pointer_get_attributes(attributes.size(), attributes.data(), values.data(), address),
            "looking up an address");
  return record;
}

}  // namespace

CUstream checked_foreign_stream(Gpu& gpu, void* stream) {
  auto* const own = static_cast<CUstream>(stream);
  if (own == nullptr || own == CU_STREAM_LEGACY) {
    return CU_STREAM_LEGACY;
  }
  if (own == CU_STREAM_PER_THREAD) {
    fail(BELAY_ERROR_ARGUMENT,
         "the other library's stream is the per-thread default stream, which differs from thread to thread; create a "
         "stream, and give that");
  }
  const Gpu::Current current(gpu);
  CUcontext context = nullptr;
  gpu.check(driver().stream_get_context(own, &context), "inspecting the other library's stream");
  if (!gpu.is_primary(context)) {
    fail(BELAY_ERROR_ARGUMENT, "the other library's stream is not on {}, or {}", gpu.info().id, kUsePrimaryContext);
  }
  return own;
}

ForeignMemory checked_foreign_memory(Gpu& gpu, CUdeviceptr address, size_t bytes) {
  const Gpu::Current current(gpu);
  const AddressRecord record = look_up(gpu, address);
  if (record.memory_type != CU_MEMORYTYPE_DEVICE) {
    fail(BELAY_ERROR_ARGUMENT, "{:#x} is not in a GPU's memory: it is {}", address,
         record.memory_type == CU_MEMORYTYPE_HOST ? "page-locked host memory" : "a host address, or has been freed");
  }
  if (record.ordinal != gpu.info().ordinal) {
    fail(BELAY_ERROR_WRONG_CONTEXT, "the memory at {:#x} is on cuda:{}, but the context is on {}", address,
         record.ordinal, gpu.info().id);
  }
  if (record.context != nullptr && !gpu.is_primary(record.context)) {
    fail(BELAY_ERROR_WRONG_CONTEXT, "the memory at {:#x} {}", address, kUsePrimaryContext);
  }
  if (const size_t available = record.begin + record.bytes - address; bytes > available) {
    fail(BELAY_ERROR_SHAPE, "the elements span {} bytes, but the allocation ends {} bytes after {:#x}", bytes,
         available, address);
  }
  // An allocator that maps memory as it grows reserves a longer range than it has mapped.
  if (record.context == nullptr && look_up(gpu, address + bytes - 1).memory_type != CU_MEMORYTYPE_DEVICE) {
    fail(BELAY_ERROR_SHAPE, "the elements span {} bytes, but less than that is mapped at {:#x}", bytes, address);
  }
  return {record.id, gpu.own_blocks().contains(record.begin)};
}

}  // namespace belay::cuda
