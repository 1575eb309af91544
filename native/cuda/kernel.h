#pragma once

#include <cuda.h>

#include <future>
#include <map>
#include <shared_mutex>
#include <string>

#include "core/text.h"
#include "cuda/compiler.h"

namespace belay::cuda {

class Gpu;

// One of Belay's own kernels, or one instance of a template.
struct KernelName {
  const char* file;      // under kernels/
  std::string function;  // in namespace belay::kernels

  [[nodiscard]] Program program() const;
};

// The name of the unsigned type of that width in kernel code, such as "u32".
inline std::string unsigned_type_name(size_t bytes) { return format_text("u{}", 8 * bytes); }

// Loaded, and valid for the life of the process.
struct Kernel {
  CUfunction function;
  const char* name;
};

// One GPU's kernels, each compiled and loaded at its first use.
class KernelTable {
 public:
  explicit KernelTable(Gpu& gpu) : gpu_(gpu) {}

  // Threads that need the same kernel wait for one compilation; no other is held up.
  Kernel get(const KernelName& name);

 private:
  CUfunction load(const Program& program);

  Gpu& gpu_;
  std::shared_mutex mutex_;
  std::map<std::string, std::shared_future<Kernel>> kernels_;
};

}  // namespace belay::cuda
