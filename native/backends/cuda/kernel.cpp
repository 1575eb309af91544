#include "backends/cuda/kernel.h"

#include <mutex>

#include "backends/cuda/gpu.h"
#include "base/text.h"

namespace belay::cuda {

compiler::Program KernelName::program() const {
  return {format_text("#include \"kernels/{}\"\nusing namespace belay::kernels;\n", file), {function}};
}

Kernel KernelTable::get(const std::string& name, FunctionRef<compiler::Program()> program) {
  std::shared_future<Kernel> kernel;
  {
    const std::shared_lock lock(mutex_);
    if (const auto known = kernels_.find(name); known != kernels_.end()) {
      kernel = known->second;
    }
  }
  if (kernel.valid()) {
    return kernel.get();
  }

  std::promise<Kernel> promise;
  std::unique_lock lock(mutex_);
  const auto [entry, is_mine] = kernels_.try_emplace(name, promise.get_future());
  kernel = entry->second;
  lock.unlock();
  if (is_mine) {
    try {
      promise.set_value({load(program()), entry->first.c_str()});
    } catch (...) {
      promise.set_exception(std::current_exception());
      lock.lock();
      kernels_.erase(entry);  // the cause may pass, so the next call tries again
      throw;
    }
  }
  return kernel.get();
}

CUfunction KernelTable::load(const compiler::Program& program) {
  const compiler::Binary binary = compiler::compile(gpu_.nvrtc(), program, gpu_.architecture());
  const Gpu::Current current(gpu_);
  CUmodule module = nullptr;
  gpu_.check(driver().module_load(&module, binary.cubin.data()), "loading a kernel");
  CUfunction function = nullptr;
  const CUresult result = driver().module_get_function(&function, module, binary.symbols.front().c_str());
  if (result != CUDA_SUCCESS) {
    driver().module_unload(module);
  }
  gpu_.check(result, "finding a kernel");
  return function;
}

}  // namespace belay::cuda
