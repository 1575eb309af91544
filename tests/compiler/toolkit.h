#pragma once

#include "base/error.h"
#include "compiler/libraries.h"
#include "compiler/nvrtc.h"

namespace belay::test {

// The newest that is installed. It needs no GPU, and the build needs its header, so its absence is a failure.
inline const compiler::Nvrtc& nvrtc() {
  try {
    return compiler::table_for<compiler::Nvrtc>(13);
  } catch (const Error&) {
    return compiler::table_for<compiler::Nvrtc>(12);
  }
}

}  // namespace belay::test
