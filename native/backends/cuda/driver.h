// The CUDA driver's functions, unchecked. Gpu checks them.
#pragma once

#include <cuda.h>
#include <cudaTypedefs.h>

#include <string>

// Member, CUDA's name, and the version of its signature that CUDA 12.0 has. The headers' own names may stand for newer
// versions that an older driver lacks.
#define BELAY_DRIVER_FUNCTIONS(X)                                       \
  X(init, cuInit, 2000)                                                 \
  X(get_version, cuDriverGetVersion, 2020)                              \
  X(get_error_name, cuGetErrorName, 6000)                               \
  X(get_error_string, cuGetErrorString, 6000)                           \
  X(device_get_count, cuDeviceGetCount, 2000)                           \
  X(device_get, cuDeviceGet, 2000)                                      \
  X(device_get_name, cuDeviceGetName, 2000)                             \
  X(device_get_attribute, cuDeviceGetAttribute, 2000)                   \
  X(device_total_memory, cuDeviceTotalMem, 3020)                        \
  X(primary_context_retain, cuDevicePrimaryCtxRetain, 7000)             \
  X(context_get_current, cuCtxGetCurrent, 4000)                         \
  X(context_push, cuCtxPushCurrent, 4000)                               \
  X(context_pop, cuCtxPopCurrent, 4000)                                 \
  X(allocate, cuMemAlloc, 3020)                                         \
  X(free, cuMemFree, 3020)                                              \
  X(allocate_host, cuMemHostAlloc, 2020)                                \
  X(free_host, cuMemFreeHost, 2000)                                     \
  X(pointer_get_attributes, cuPointerGetAttributes, 7000)               \
  X(copy, cuMemcpyAsync, 4000)                                          \
  X(set_bytes, cuMemsetD8Async, 3020)                                   \
  X(stream_create, cuStreamCreate, 2000)                                \
  X(stream_destroy, cuStreamDestroy, 4000)                              \
  X(stream_get_context, cuStreamGetCtx, 9020)                           \
  X(stream_query, cuStreamQuery, 2000)                                  \
  X(stream_synchronize, cuStreamSynchronize, 2000)                      \
  X(stream_wait_event, cuStreamWaitEvent, 3020)                         \
  X(event_create, cuEventCreate, 2000)                                  \
  X(event_destroy, cuEventDestroy, 4000)                                \
  X(event_record, cuEventRecord, 2000)                                  \
  X(event_query, cuEventQuery, 2000)                                    \
  X(event_synchronize, cuEventSynchronize, 2000)                        \
  X(event_elapsed, cuEventElapsedTime, 2000)                            \
  X(module_load, cuModuleLoadData, 2000)                                \
  X(module_unload, cuModuleUnload, 2000)                                \
  X(module_get_function, cuModuleGetFunction, 2000)                     \
  X(module_get_global, cuModuleGetGlobal, 3020)                         \
  X(function_get_attribute, cuFuncGetAttribute, 2020)                   \
  X(function_set_attribute, cuFuncSetAttribute, 9000)                   \
  X(resident_blocks, cuOccupancyMaxActiveBlocksPerMultiprocessor, 6050) \
  X(context_get_limit, cuCtxGetLimit, 3010)                             \
  X(context_set_limit, cuCtxSetLimit, 3010)                             \
  X(graph_create, cuGraphCreate, 10000)                                 \
  X(graph_destroy, cuGraphDestroy, 10000)                               \
  X(graph_add_kernel, cuGraphAddKernelNode, 12000)                      \
  X(graph_add_memset, cuGraphAddMemsetNode, 10000)                      \
  X(graph_add_copy, cuGraphAddMemcpyNode, 10000)                        \
  X(graph_instantiate, cuGraphInstantiateWithFlags, 11040)              \
  X(graph_destroy_executable, cuGraphExecDestroy, 10000)                \
  X(graph_launch, cuGraphLaunch, 10000)                                 \
  X(launch_cooperative, cuLaunchCooperativeKernel, 9000)                \
  X(launch, cuLaunchKernel, 4000)

namespace belay::cuda {

struct Driver {
  // Opens and initialises the driver, or throws BELAY_ERROR_UNAVAILABLE.
  Driver();

  // Such as "out of memory (CUDA_ERROR_OUT_OF_MEMORY)".
  [[nodiscard]] std::string describe(CUresult result) const;

  int version = 0;  // 13000 for CUDA 13.0

#define BELAY_MEMBER(member, name, since) PFN_##name##_v##since member = nullptr;
  BELAY_DRIVER_FUNCTIONS(BELAY_MEMBER)
#undef BELAY_MEMBER
};

const Driver& driver();

}  // namespace belay::cuda
