#pragma once

#include "base/error.h"
#include "compiler/libraries.h"

namespace belay::images {

// compiler::table_for, where a `toolkit` of 0 is the newest that is installed.
template <class Table>
const Table& tool_of(int toolkit) {
  if (toolkit != 0) {
    return compiler::table_for<Table>(toolkit);
  }
  try {
    return compiler::table_for<Table>(13);
  } catch (const Error& newest) {
    const compiler::ForkGuard guard;  // throws if a fork is the cause, which no other toolkit would mend
    try {
      return compiler::table_for<Table>(12);
    } catch (const Error&) {
      fail(newest.code(), "{} (CUDA 12 would do, but was not found either)", newest.what());
    }
  }
}

}  // namespace belay::images
