#pragma once

#include "core/error.h"
#include "cuda/libraries.h"
#include "cuda/nvrtc.h"

namespace belay::test {

// The newest that is installed. It needs no GPU, and the build needs its header, so its absence is a failure.
inline const cuda::Nvrtc& nvrtc() {
  try {
    return cuda::table_for<cuda::Nvrtc>(13);
  } catch (const Error&) {
    return cuda::table_for<cuda::Nvrtc>(12);
  }
}

}  // namespace belay::test
