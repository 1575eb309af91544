// Ranges that NVIDIA's profilers show, in the domain "Belay". Without such a tool, each costs a few instructions.
#pragma once

namespace belay::nvtx {

// They nest, on each thread.
void begin_range(const char* name) noexcept;
void end_range() noexcept;

}  // namespace belay::nvtx
