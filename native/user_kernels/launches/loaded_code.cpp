#include "user_kernels/launches/loaded_code.h"

#include <mutex>
#include <set>
#include <string>

#include "base/error.h"

namespace belay::launches {
namespace {

using cuda::driver;
using cuda::Gpu;

// A kernel may be named as a suspect after its module has gone.
const char* lasting(const std::string& name) {
  struct Names {
    std::mutex mutex;
    std::set<std::string> all;
  };
  auto& names = immortal<Names>();
  const std::lock_guard lock(names.mutex);
  return names.all.insert(name).first->c_str();
}

}  // namespace

void LoadedCode::Unload::operator()(CUmodule module) const {
  ignoring_failure([&] {
    const Gpu::Current current(*gpu);
    driver().module_unload(module);
  });
}

LoadedCode::LoadedCode(Gpu& gpu, const images::Image& image, const images::Cubin& cubin)
    : gpu_(gpu), module_(nullptr, Unload{&gpu}) {
  const Gpu::Current current(gpu);
  CUmodule module = nullptr;
  gpu.check(driver().module_load(&module, cubin.bytes.data()), "loading the module");
  module_.reset(module);
  for (const images::KernelInfo& info : image.kernels()) {
    kernels_.push_back(find(info));
  }
}

LoadedKernel LoadedCode::find(const images::KernelInfo& info) {
  constexpr const char* kAction = "inspecting a kernel";
  CUfunction function = nullptr;
  gpu_.check(driver().module_get_function(&function, module_.get(), info.symbol.c_str()), kAction);
  const auto attribute = [&](CUfunction_attribute which) {
    int value = 0;
    gpu_.check(driver().function_get_attribute(&value, which, function), kAction);
    return static_cast<uint64_t>(value);
  };
  const LoadedKernel loaded{{function, lasting(info.name)},
                            attribute(CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK),
                            attribute(CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES)};

  // Opts in to all the shared memory there is. This only lifts a limit: a launch takes what it asks for.
  const uint64_t dynamic_bytes = gpu_.limits().shared_bytes - loaded.static_shared_bytes;
  gpu_.check(driver().function_set_attribute(function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                                             static_cast<int>(dynamic_bytes)),
             kAction);
  return loaded;
}

std::byte* LoadedCode::address_of(const images::VariableInfo& variable) const {
  const Gpu::Current current(gpu_);
  CUdeviceptr address = 0;
  size_t bytes = 0;
  gpu_.check(driver().module_get_global(&address, &bytes, module_.get(), variable.symbol.c_str()),
             "finding the variable");
  if (bytes < variable.bytes) {
    fail(BELAY_ERROR_INTERNAL, "{} has {} bytes on the device, but {} in the module", variable.name, bytes,
         variable.bytes);
  }
  return reinterpret_cast<std::byte*>(address);
}

uint64_t LoadedCode::resident_blocks(size_t kernel, uint64_t threads, uint64_t shared_bytes) const {
  const Gpu::Current current(gpu_);
  int per_processor = 0;
  gpu_.check(driver().resident_blocks(&per_processor, kernels_[kernel].kernel.function, static_cast<int>(threads),
                                      shared_bytes),
             "finding how many blocks fit");
  return static_cast<uint64_t>(per_processor) * gpu_.info().processors;
}

}  // namespace belay::launches
