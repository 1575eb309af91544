// The headers that users' kernels may include without supplying them.
#pragma once

#include <span>
#include <vector>

#include "compiler/compiler.h"
#include "compiler/kernel_sources.h"

namespace belay::images {

// Everything under include/device/, named from there. The build generates the definition.
std::span<const compiler::SourceFile> device_headers();

// Stand-ins for the headers of C that kernels commonly include and NVRTC lacks, in both their <x.h> and <cx> forms,
// and for <cuda.h>.
const std::vector<compiler::Header>& standard_headers();

// <belay/strings.cuh>, which declares belay_strings.
compiler::Header strings_header();

}  // namespace belay::images
