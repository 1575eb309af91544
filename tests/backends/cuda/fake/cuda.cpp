// The fake libcuda.so.1. It gives out its functions through cuGetProcAddress alone, as they were in CUDA 12.0.
#include <cuda.h>
#include <cudaTypedefs.h>

#include <cstring>
#include <map>
#include <string>
#include <type_traits>

#include "backends/cuda/fake/machine.h"
#include "backends/cuda/fake/misuse.h"
#include "backends/cuda/fake/modules.h"

namespace belay::fake {
namespace {

constexpr int kApiVersion = 12000;

using Functions = std::map<std::string, void*>;

// Wraps `Body`, a lambda with no captures, in call(), with the signature that CUDA's header gives the function. A
// body that returns nothing succeeds.
template <class Body, class... Arguments>
void* gated(CUresult (* /*signature*/)(Arguments...), const char* name, Role role) {
  static const char* const own_name = name;
  static const Role own_role = role;
  return reinterpret_cast<void*>(+[](Arguments... arguments) {
    return call(own_name, own_role, [&] {
      if constexpr (std::is_void_v<std::invoke_result_t<Body, Arguments...>>) {
        Body{}(arguments...);
        return CUDA_SUCCESS;
      } else {
        return Body{}(arguments...);
      }
    });
  });
}

template <class Signature, class Body>
void add(Functions& functions, const char* name, Role role, Body /*body*/) {
  functions[name] = gated<Body>(Signature{}, name, role);
}

#define BELAY_FAKE(name, since, role, ...) add<PFN_##name##_v##since>(functions, #name, Role::role, __VA_ARGS__)

const char* name_of(CUresult result) {
  switch (result) {
#define BELAY_NAME(name) \
  case name:             \
    return #name
    BELAY_NAME(CUDA_SUCCESS);
    BELAY_NAME(CUDA_ERROR_INVALID_VALUE);
    BELAY_NAME(CUDA_ERROR_OUT_OF_MEMORY);
    BELAY_NAME(CUDA_ERROR_NO_DEVICE);
    BELAY_NAME(CUDA_ERROR_OPERATING_SYSTEM);
    BELAY_NAME(CUDA_ERROR_ILLEGAL_ADDRESS);
    BELAY_NAME(CUDA_ERROR_LAUNCH_TIMEOUT);
    BELAY_NAME(CUDA_ERROR_SYSTEM_DRIVER_MISMATCH);
#undef BELAY_NAME
    default:
      return nullptr;
  }
}

CUresult describe(CUresult result, const char** text) {
  *text = name_of(result);
  return *text == nullptr ? CUDA_ERROR_INVALID_VALUE : CUDA_SUCCESS;
}

CUresult explain(CUresult result, const char** text) {
  const bool is_fault = result == CUDA_ERROR_ILLEGAL_ADDRESS || result == CUDA_ERROR_LAUNCH_TIMEOUT;
  *text = is_fault ? why_lost() : nullptr;
  return *text == nullptr ? describe(result, text) : CUDA_SUCCESS;
}

const Card& card(CUdevice device) {
  require(device >= 0 && static_cast<size_t>(device) < cards().size(), "no such device");
  return cards()[static_cast<size_t>(device)];
}

int attribute_of(const Card& card, CUdevice_attribute attribute) {
  switch (attribute) {
    case CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT:
      return card.multiprocessors;
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR:
      return card.architecture / 10;
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR:
      return card.architecture % 10;
    case CU_DEVICE_ATTRIBUTE_COMPUTE_MODE:
      return card.mode;
    case CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X:
      return INT32_MAX;
    case CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y:
    case CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z:
      return UINT16_MAX;
    case CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X:
    case CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y:
      return 1024;
    case CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z:
      return 64;
    case CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN:
      return static_cast<int>(card.shared_bytes);
    case CU_DEVICE_ATTRIBUTE_COOPERATIVE_LAUNCH:
      return card.architecture >= 60 ? 1 : 0;
    case CU_DEVICE_ATTRIBUTE_CLOCK_RATE:
      return card.clock_kilohertz;
    default:
      throw Misuse("an attribute that the fake does not have");
  }
}

CUresult query(const Clock& clock) {
  if (machine().is_done(clock)) {
    return CUDA_SUCCESS;
  }
  if (simulated_card()) {
    machine().wait_for(clock);
  }
  return CUDA_ERROR_NOT_READY;
}

void add_devices(Functions& functions) {
  // These two never fail for a result that they know, so they do not go through call().
  functions["cuGetErrorName"] = reinterpret_cast<void*>(PFN_cuGetErrorName_v6000{describe});
  functions["cuGetErrorString"] = reinterpret_cast<void*>(PFN_cuGetErrorString_v6000{explain});

  BELAY_FAKE(cuInit, 2000, kInspect, [](unsigned) { return cards().empty() ? CUDA_ERROR_NO_DEVICE : CUDA_SUCCESS; });
  BELAY_FAKE(cuDriverGetVersion, 2020, kInspect,
             [](int* version) { *version = cards().empty() ? Card{}.driver_version : cards().front().driver_version; });
  BELAY_FAKE(cuDeviceGetCount, 2000, kInspect, [](int* count) { *count = static_cast<int>(cards().size()); });
  BELAY_FAKE(cuDeviceGet, 2000, kInspect, [](CUdevice* device, int ordinal) { *device = ordinal; });
  BELAY_FAKE(cuDeviceGetName, 2000, kInspect, [](char* name, int size, CUdevice device) {
    name[card(device).name.copy(name, static_cast<size_t>(size) - 1)] = '\0';
  });
  BELAY_FAKE(cuDeviceGetAttribute, 2000, kInspect, [](int* value, CUdevice_attribute attribute, CUdevice device) {
    *value = attribute_of(card(device), attribute);
  });
  BELAY_FAKE(cuDeviceTotalMem, 3020, kInspect,
             [](size_t* bytes, CUdevice device) { *bytes = card(device).memory_bytes; });
}

void add_contexts(Functions& functions) {
  BELAY_FAKE(cuDevicePrimaryCtxRetain, 7000, kInspect, [](CUcontext* context, CUdevice device) {
    require(card(device).mode != CU_COMPUTEMODE_PROHIBITED, "the device is prohibited");
    *context = primary_context(device);
  });
  BELAY_FAKE(cuCtxGetCurrent, 4000, kContextStack,
             [](CUcontext* context) { *context = context_stack().empty() ? nullptr : context_stack().back(); });
  BELAY_FAKE(cuCtxPushCurrent, 4000, kContextStack, [](CUcontext context) {
    require(context != nullptr, "the context is null");
    context_stack().push_back(context);
  });
  BELAY_FAKE(cuCtxPopCurrent, 4000, kContextStack, [](CUcontext* context) {
    require(!context_stack().empty(), "no context is current");
    *context = context_stack().back();
    context_stack().pop_back();
  });
}

Task copying(CUdeviceptr target, CUdeviceptr source, size_t count) {
  const Region to{target, count};
  const Region from{source, count};
  require(count > 0 && !to.overlaps(from), "a copy that is empty or overlaps itself");
  return [=](CUstream stream) {
    machine().note_copy(count);
    machine().enqueue(stream, "a copy", {{to, Mode::kWrite}, {from, Mode::kRead}},
                      [count](const std::vector<std::byte*>& bytes) { std::memcpy(bytes[0], bytes[1], count); });
  };
}

Task setting(CUdeviceptr target, unsigned char value, size_t count) {
  require(count > 0, "an empty memset");
  return [=](CUstream stream) {
    machine().enqueue(stream, "a memset", {{{target, count}, Mode::kWrite}},
                      [=](const std::vector<std::byte*>& bytes) { std::memset(bytes[0], value, count); });
  };
}

// Everything is zero for an address that is in no allocation.
void describe_address(CUpointer_attribute attribute, void* value, CUdeviceptr address) {
  const Memory::Blocks& blocks = machine().memory().blocks();
  const auto after = blocks.upper_bound(address);
  if (after == blocks.begin() || address >= std::prev(after)->first + std::prev(after)->second->bytes.size()) {
    return;
  }
  const auto& [begin, block] = *std::prev(after);
  const auto give = [&](auto own) { std::memcpy(value, &own, sizeof own); };
  switch (attribute) {
    case CU_POINTER_ATTRIBUTE_MEMORY_TYPE:
      return give(block->place == Place::kDevice ? CU_MEMORYTYPE_DEVICE : CU_MEMORYTYPE_HOST);
    case CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL:
      return give(static_cast<int>(id_of(block->context) - id_of(primary_context(0))));
    case CU_POINTER_ATTRIBUTE_CONTEXT:
      return give(id_of(block->context));
    case CU_POINTER_ATTRIBUTE_RANGE_START_ADDR:
      return give(begin);
    case CU_POINTER_ATTRIBUTE_RANGE_SIZE:
      return give(block->bytes.size());
    case CU_POINTER_ATTRIBUTE_BUFFER_ID:
      return give(block->number);
    default:
      throw Misuse("an attribute that the fake does not have");
  }
}

void add_memory(Functions& functions) {
  BELAY_FAKE(cuPointerGetAttributes, 7000, kWork,
             [](unsigned count, const CUpointer_attribute* attributes, void* const* values, CUdeviceptr address) {
               for (unsigned index = 0; index < count; ++index) {
                 describe_address(attributes[index], values[index], address);
               }
             });
  BELAY_FAKE(cuMemAlloc, 3020, kWork, [](CUdeviceptr* address, size_t bytes) {
    *address = machine().allocate(Place::kDevice, bytes);
    return *address == 0 ? CUDA_ERROR_OUT_OF_MEMORY : CUDA_SUCCESS;
  });
  BELAY_FAKE(cuMemHostAlloc, 2020, kWork, [](void** address, size_t bytes, unsigned) {
    *address = handle_for<void*>(machine().allocate(Place::kPinned, bytes));
  });
  BELAY_FAKE(cuMemFree, 3020, kRelease, [](CUdeviceptr address) { machine().free(Place::kDevice, address); });
  BELAY_FAKE(cuMemFreeHost, 2000, kRelease, [](void* address) { machine().free(Place::kPinned, id_of(address)); });

  BELAY_FAKE(cuMemcpyAsync, 4000, kWork, [](CUdeviceptr target, CUdeviceptr source, size_t count, CUstream stream) {
    copying(target, source, count)(stream);
  });
  BELAY_FAKE(cuMemsetD8Async, 3020, kWork, [](CUdeviceptr target, unsigned char value, size_t count, CUstream stream) {
    setting(target, value, count)(stream);
  });
}

void add_streams(Functions& functions) {
  BELAY_FAKE(cuStreamCreate, 2000, kWork, [](CUstream* stream, unsigned flags) {
    require(flags == CU_STREAM_NON_BLOCKING, "a stream that would synchronise with other libraries' default stream");
    *stream = handle_for<CUstream>(machine().create_stream());
  });
  BELAY_FAKE(cuStreamDestroy, 4000, kRelease, [](CUstream stream) { machine().destroy_stream(stream); });
  BELAY_FAKE(cuStreamGetCtx, 9020, kWork,
             [](CUstream stream, CUcontext* context) { *context = machine().context_of(stream); });
  BELAY_FAKE(cuStreamQuery, 2000, kWork, [](CUstream stream) { return query(machine().clock_of(stream)); });
  BELAY_FAKE(cuStreamSynchronize, 2000, kWait, [](CUstream stream) { machine().wait_for(machine().clock_of(stream)); });
  BELAY_FAKE(cuStreamWaitEvent, 3020, kWork, [](CUstream stream, CUevent event, unsigned) {
    machine().clock_of(stream).join(machine().clock_of(event));
  });
}

void add_events(Functions& functions) {
  BELAY_FAKE(cuEventCreate, 2000, kWork,
             [](CUevent* event, unsigned) { *event = handle_for<CUevent>(machine().create_event()); });
  BELAY_FAKE(cuEventDestroy, 4000, kRelease, [](CUevent event) { machine().destroy_event(event); });
  BELAY_FAKE(cuEventRecord, 2000, kWork,
             [](CUevent event, CUstream stream) { machine().clock_of(event) = machine().clock_of(stream); });
  BELAY_FAKE(cuEventQuery, 2000, kWork, [](CUevent event) { return query(machine().clock_of(event)); });
  BELAY_FAKE(cuEventSynchronize, 2000, kWait, [](CUevent event) { machine().wait_for(machine().clock_of(event)); });
  BELAY_FAKE(cuEventElapsedTime, 2000, kWork, [](float* milliseconds, CUevent start, CUevent end) {
    require(machine().is_done(machine().clock_of(start)) && machine().is_done(machine().clock_of(end)),
            "an event is not done");
    *milliseconds = static_cast<float>(
        1e3 * (machine().seconds_of(machine().clock_of(end)) - machine().seconds_of(machine().clock_of(start))));
  });
}

Module& module_of(CUmodule module) { return *reinterpret_cast<Module*>(module); }
Function& function_of(CUfunction function) { return *reinterpret_cast<Function*>(function); }

// All that follows the parameters is cuLaunchKernel's `extra`.
template <bool kIsCooperative>
constexpr auto kLaunch = [](CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned x,
                            unsigned y, unsigned z, unsigned shared_bytes, CUstream stream, void** parameters,
                            auto...) {
  function_of(function).launch({{grid_x, grid_y, grid_z}, {x, y, z}, shared_bytes, kIsCooperative}, parameters)(stream);
};

void add_kernels(Functions& functions) {
  BELAY_FAKE(cuModuleLoadData, 2000, kWork, [](CUmodule* module, const void* image) {
    *module = reinterpret_cast<CUmodule>(new Module(static_cast<const char*>(image)));
  });
  BELAY_FAKE(cuModuleUnload, 2000, kRelease, [](CUmodule module) { delete &module_of(module); });
  BELAY_FAKE(cuModuleGetGlobal, 3020, kWork,
             [](CUdeviceptr* address, size_t* bytes, CUmodule module, const char* symbol) {
               const Module::Variable variable = module_of(module).variable(symbol);
               *address = variable.address;
               *bytes = variable.bytes;
             });
  BELAY_FAKE(cuModuleGetFunction, 2000, kWork, [](CUfunction* function, CUmodule module, const char* symbol) {
    *function = reinterpret_cast<CUfunction>(&module_of(module).function(symbol));
  });
  BELAY_FAKE(cuFuncGetAttribute, 2020, kWork, [](int* value, CUfunction_attribute attribute, CUfunction function) {
    const Function& own = function_of(function);
    *value = static_cast<int>(attribute == CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK ? own.max_threads()
                                                                                   : own.static_shared_bytes());
  });
  BELAY_FAKE(cuFuncSetAttribute, 9000, kWork, [](CUfunction function, CUfunction_attribute, int bytes) {
    function_of(function).allow_shared_bytes(static_cast<uint64_t>(bytes));
  });
  BELAY_FAKE(cuOccupancyMaxActiveBlocksPerMultiprocessor, 6050, kWork,
             [](int* blocks, CUfunction function, int threads, size_t shared_bytes) {
               *blocks = static_cast<int>(
                   function_of(function).blocks_per_multiprocessor(static_cast<uint64_t>(threads), shared_bytes));
             });
  BELAY_FAKE(cuCtxGetLimit, 3010, kWork, [](size_t* value, CUlimit limit) { *value = get_limit(limit); });
  BELAY_FAKE(cuCtxSetLimit, 3010, kWork, [](CUlimit limit, size_t value) { return set_limit(limit, value); });
  BELAY_FAKE(cuLaunchKernel, 4000, kWork, kLaunch<false>);
  BELAY_FAKE(cuLaunchCooperativeKernel, 9000, kWork, kLaunch<true>);
}

// A node's handle is its number in the graph, from 1.
void append(CUgraphNode* node, CUgraph graph, const CUgraphNode* after, size_t after_count, Task task) {
  Graph& tasks = machine().graph(graph);
  require(tasks.empty() ? after_count == 0 : after_count == 1 && id_of(*after) == tasks.size(),
          "a node that does not follow the one before");
  tasks.push_back(std::move(task));
  *node = handle_for<CUgraphNode>(tasks.size());
}

void add_graphs(Functions& functions) {
  BELAY_FAKE(cuGraphCreate, 10000, kWork,
             [](CUgraph* graph, unsigned) { *graph = handle_for<CUgraph>(machine().create_graph()); });
  BELAY_FAKE(cuGraphDestroy, 10000, kRelease, [](CUgraph graph) { machine().destroy_graph(graph); });
  BELAY_FAKE(cuGraphExecDestroy, 10000, kRelease, [](CUgraphExec graph) { machine().destroy_graph(graph); });
  BELAY_FAKE(cuGraphAddKernelNode, 12000, kWork,
             [](CUgraphNode* node, CUgraph graph, const CUgraphNode* after, size_t count,
                const CUDA_KERNEL_NODE_PARAMS_v2* own) {
               const Grid grid{{own->gridDimX, own->gridDimY, own->gridDimZ},
                               {own->blockDimX, own->blockDimY, own->blockDimZ},
                               own->sharedMemBytes,
                               false};
               append(node, graph, after, count, function_of(own->func).launch(grid, own->kernelParams));
             });
  BELAY_FAKE(cuGraphAddMemsetNode, 10000, kWork,
             [](CUgraphNode* node, CUgraph graph, const CUgraphNode* after, size_t count,
                const CUDA_MEMSET_NODE_PARAMS_v1* own, CUcontext context) {
               require(own->elementSize == 1 && own->height == 1 && context != nullptr, "a memset that is not plain");
               append(node, graph, after, count, setting(own->dst, static_cast<unsigned char>(own->value), own->width));
             });
  BELAY_FAKE(cuGraphAddMemcpyNode, 10000, kWork,
             [](CUgraphNode* node, CUgraph graph, const CUgraphNode* after, size_t count, const CUDA_MEMCPY3D_v2* own,
                CUcontext context) {
               require(own->Height == 1 && own->Depth == 1 && context != nullptr, "a copy that is not plain");
               append(node, graph, after, count, copying(own->dstDevice, own->srcDevice, own->WidthInBytes));
             });
  BELAY_FAKE(cuGraphInstantiateWithFlags, 11040, kWork, [](CUgraphExec* executable, CUgraph graph, auto /*flags*/) {
    *executable = handle_for<CUgraphExec>(machine().create_graph());
    machine().graph(*executable) = machine().graph(graph);
  });
  BELAY_FAKE(cuGraphLaunch, 10000, kWork, [](CUgraphExec graph, CUstream stream) {
    for (const Task& task : machine().graph(graph)) {
      task(stream);
    }
  });
}

const Functions& functions() {
  static const auto* const all = [] {
    auto* functions = new Functions;
    for (const auto add_group :
         {add_devices, add_contexts, add_memory, add_streams, add_events, add_kernels, add_graphs}) {
      add_group(*functions);
    }
    return functions;
  }();
  return *all;
}

}  // namespace
}  // namespace belay::fake

// The header renames this to cuGetProcAddress_v2.
CUresult cuGetProcAddress(const char* symbol, void** pfn, int version, cuuint64_t /*flags*/,
                          CUdriverProcAddressQueryResult* /*status*/) {
  const auto& functions = belay::fake::functions();
  const auto function = functions.find(symbol);
  *pfn = function == functions.end() || version != belay::fake::kApiVersion ? nullptr : function->second;
  return CUDA_SUCCESS;
}
