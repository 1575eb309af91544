#pragma once

#include <span>

namespace belay::compiler {

struct SourceFile {
  const char* name;  // as it is included, such as "kernels/common/common.h"
  const char* text;
};

// Everything under kernels/. The build generates the definition.
std::span<const SourceFile> kernel_sources();

}  // namespace belay::compiler
