// The one way to get device code: source in, cubin out, through NVRTC and the disk cache. It needs no GPU.
#pragma once

#include <string>
#include <vector>

namespace belay::cuda {

struct Nvrtc;

struct Program {
  std::string source;                // may include anything under kernels/
  std::vector<std::string> kernels;  // C++ names, such as "belay::copy_rows<unsigned>"
};

struct Binary {
  std::string cubin;
  std::vector<std::string> symbols;  // of the program's kernels, in their order
};

// `architecture` is 90 for sm_90. Throws BELAY_ERROR_COMPILE with the log.
Binary compile(const Nvrtc& nvrtc, const Program& program, int architecture);

}  // namespace belay::cuda
