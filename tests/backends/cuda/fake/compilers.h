// How a cubin carries the PTX that it was made from: after its own bytes, ended by NUL, at an offset that is kept in
// the padding of its ELF identification.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "user_kernels/images/elf.h"

namespace belay::fake {

inline constexpr size_t kPlaceOfPtxOffset = offsetof(images::elf::Header, type) - sizeof(uint32_t);

// Of the cubin proper; 0 if it carries no PTX.
inline uint32_t bytes_before_ptx(const char* cubin) {
  uint32_t bytes = 0;
  std::memcpy(&bytes, cubin + kPlaceOfPtxOffset, sizeof bytes);
  return bytes;
}

}  // namespace belay::fake
