// The kernels and variables that some code declares.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "user_kernels/images/signature.h"
#include "user_kernels/ptx/module.h"

namespace belay::images {

struct Inventory {
  std::vector<KernelInfo> kernels;
  std::vector<VariableInfo> variables;

  // Leaves out what the compiler and the toolkit's headers define for themselves.
  void add_variable(std::string_view symbol, MemorySpace space, uint64_t bytes);

  void sort_by_name();
};

// Its kernels are in the module's order.
Inventory inventory_of(const ptx::Module& module);

}  // namespace belay::images
