#pragma once

#include <vector>

#include "compiler/compiler.h"

namespace belay::images {

// Stand-ins for the headers of C that kernels commonly include and NVRTC lacks, in both their <x.h> and <cx> forms,
// and for <cuda.h>.
const std::vector<compiler::Header>& standard_headers();

}  // namespace belay::images
