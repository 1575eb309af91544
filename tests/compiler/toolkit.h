#pragma once

#include "base/error.h"
#include "compiler/libraries.h"
#include "compiler/nvrtc.h"
#include "support/environment.h"

namespace belay::test {

// The newest that is installed. It needs no GPU, and the build needs its header, so its absence is a failure.
// A simulated card is for trying the oldest instead.
inline const compiler::Nvrtc& nvrtc() {
  if (is_gpu_simulated()) {
    return compiler::table_for<compiler::Nvrtc>(12);
  }
  try {
    return compiler::table_for<compiler::Nvrtc>(13);
  } catch (const Error&) {
    return compiler::table_for<compiler::Nvrtc>(12);
  }
}

}  // namespace belay::test
