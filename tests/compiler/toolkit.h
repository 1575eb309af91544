#pragma once

#include "base/error.h"
#include "compiler/libraries.h"
#include "compiler/nvrtc.h"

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
