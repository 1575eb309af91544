#pragma once

#include <cuda.h>

#include <atomic>
#include <cstdint>
#include <functional>
#include <future>
#include <memory>
#include <shared_mutex>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>

#include "base/basics.h"
#include "compiler/compiler.h"
#include "core/command.h"

namespace belay::cuda {

class Gpu;

// One of Belay's own kernels, or one instance of a template.
struct KernelName {
  const char* file;      // under kernels/
  std::string function;  // in namespace belay::kernels

  [[nodiscard]] compiler::Program program() const;
};

struct UnloadModule {
  Gpu* gpu;
  void operator()(CUmodule module) const;
};
using LoadedModule = std::unique_ptr<CUmod_st, UnloadModule>;

LoadedModule load_module(Gpu& gpu, const std::string& cubin, const char* action);

class CudaKernel final : public Kernel {
 public:
  // Without a `module` to own, the function's module must outlive every launch.
  CudaKernel(std::string name, CUfunction function, LoadedModule module = {})
      : Kernel(std::move(name)), function_(function), module_(std::move(module)) {}

  [[nodiscard]] CUfunction function() const { return function_; }

 private:
  CUfunction function_;
  LoadedModule module_;
};

using SharedKernel = std::shared_ptr<const CudaKernel>;

// One GPU's kernels, each compiled and loaded at its first use. Every new formula or perceptron makes a new kernel, so
// only the most recently used are kept. One that is dropped stays loaded while any work still holds it.
class KernelTable {
 public:
  struct Recipe {
    std::string name;           // for messages
    compiler::Program program;  // of one kernel
  };

  KernelTable(Gpu& gpu, size_t capacity) : gpu_(gpu), capacity_(capacity) {}

  // The recipe is asked for only if the key is not in the table. Threads that need the same kernel wait for one
  // compilation; no other is held up.
  SharedKernel get(std::string_view key, FunctionRef<Recipe()> recipe);

 private:
  struct Entry {
    SharedKernel kernel;  // null while it is loading
    std::shared_future<SharedKernel> loading;
    std::atomic<uint64_t> last_use = 0;
  };

  struct Hash : std::hash<std::string_view> {
    using is_transparent = void;
  };

  SharedKernel get_missing(const std::string& key, FunctionRef<Recipe()> recipe);
  SharedKernel load(Recipe recipe);
  SharedKernel evict_if_full();  // needs the lock

  Gpu& gpu_;
  const size_t capacity_;

  std::shared_mutex mutex_;
  std::unordered_map<std::string, Entry, Hash, std::equal_to<>> entries_;
  uint64_t loads_ = 0;  // the clock for last_use; it advances only at a load, so a lookup need not write it
};

}  // namespace belay::cuda
