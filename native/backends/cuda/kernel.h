#pragma once

#include <cuda.h>

#include <future>
#include <map>
#include <shared_mutex>
#include <string>
#include <type_traits>

#include "base/basics.h"
#include "base/text.h"
#include "compiler/compiler.h"

namespace belay::cuda {

class Gpu;

// One of Belay's own kernels, or one instance of a template.
struct KernelName {
  const char* file;      // under kernels/
  std::string function;  // in namespace belay::kernels

  [[nodiscard]] compiler::Program program() const;
};

// The name that kernel code has for an unsigned or floating type, such as "u32".
template <class T>
std::string type_name() {
  return format_text("{}{}", std::is_floating_point_v<T> ? 'f' : 'u', 8 * sizeof(T));
}

// Loaded, and valid for the life of the process.
struct Kernel {
  CUfunction function;
  const char* name;
};

// One GPU's kernels, each compiled and loaded at its first use.
class KernelTable {
 public:
  explicit KernelTable(Gpu& gpu) : gpu_(gpu) {}

  // `name` identifies the one kernel of the program, which is asked for only the first time. Threads that need the same
  // kernel wait for one compilation; no other is held up.
  Kernel get(const std::string& name, FunctionRef<compiler::Program()> program);

 private:
  CUfunction load(const compiler::Program& program);

  Gpu& gpu_;
  std::shared_mutex mutex_;
  std::map<std::string, std::shared_future<Kernel>> kernels_;
};

}  // namespace belay::cuda
