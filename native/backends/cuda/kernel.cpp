#include "backends/cuda/kernel.h"

#include <algorithm>
#include <mutex>

#include "backends/cuda/gpu.h"
#include "base/text.h"

namespace belay::cuda {

compiler::Program KernelName::program() const {
  return {format_text("#include \"kernels/{}\"\nusing namespace belay::kernels;\n", file), {function}};
}

void UnloadModule::operator()(CUmodule module) const {
  ignoring_failure([&] {
    const Gpu::Current current(*gpu);
    driver().module_unload(module);
  });
}

LoadedModule load_module(Gpu& gpu, const std::string& cubin, const char* action) {
  const Gpu::Current current(gpu);
  CUmodule module = nullptr;
  gpu.check(driver().module_load(&module, cubin.data()), action);
  return {module, UnloadModule{&gpu}};
}

SharedKernel KernelTable::get(std::string_view key, FunctionRef<Recipe()> recipe) {
  {
    const std::shared_lock lock(mutex_);
    if (const auto known = entries_.find(key); known != entries_.end() && known->second.kernel) {
      known->second.last_use.store(loads_, std::memory_order_relaxed);
      return known->second.kernel;
    }
  }
  return get_missing(std::string(key), recipe);
}

SharedKernel KernelTable::get_missing(const std::string& key, FunctionRef<Recipe()> recipe) {
  std::promise<SharedKernel> promise;
  SharedKernel evicted;  // dropped after the lock, since unloading may wait for the device
  std::unique_lock lock(mutex_);
  const auto [place, is_mine] = entries_.try_emplace(key);
  Entry& entry = place->second;
  if (!is_mine) {
    const std::shared_future<SharedKernel> loading = entry.loading;
    lock.unlock();
    return loading.get();
  }
  entry.loading = promise.get_future();
  lock.unlock();

  SharedKernel kernel;
  try {
    kernel = load(recipe());
  } catch (...) {
    promise.set_exception(std::current_exception());
    lock.lock();
    entries_.erase(key);  // the cause may pass, so the next call tries again
    throw;
  }
  promise.set_value(kernel);
  lock.lock();
  evicted = evict_if_full();
  entry.kernel = kernel;
  entry.last_use = loads_++;
  return kernel;
}

SharedKernel KernelTable::load(Recipe recipe) {
  const compiler::Binary binary = compiler::compile(gpu_.nvrtc(), recipe.program, gpu_.architecture());
  LoadedModule module = load_module(gpu_, binary.cubin, "loading a kernel");
  const Gpu::Current current(gpu_);
  CUfunction function = nullptr;
  gpu_.check(driver().module_get_function(&function, module.get(), binary.symbols.front().c_str()), "finding a kernel");
  return std::make_shared<CudaKernel>(std::move(recipe.name), function, std::move(module));
}

SharedKernel KernelTable::evict_if_full() {
  if (entries_.size() <= capacity_) {
    return nullptr;
  }
  const auto oldest = std::ranges::min_element(
      entries_, {}, [](const auto& other) { return other.second.kernel ? other.second.last_use.load() : UINT64_MAX; });
  SharedKernel kernel = oldest->second.kernel;
  if (kernel) {
    entries_.erase(oldest);
  }
  return kernel;
}

}  // namespace belay::cuda
