#pragma once

#include <vector>

#include "compiler/compiler.h"

namespace belay::modules {

// Stand-ins for the headers of C that kernels commonly include and NVRTC lacks, in both their <x.h> and <cx> forms,
// and for <cuda.h>.
const std::vector<cuda::Header>& standard_headers();

}  // namespace belay::modules
