#pragma once

#include <string_view>

#include "belay/matmul.h"
#include "capi/handles.h"
#include "families/matrices/batch.h"

namespace belay::capi {

inline matrices::Batch resolve_batch(const OnStream& on, const belay_batch& batch, std::string_view role) {
  if (batch.flags > BELAY_BATCH_TRANSPOSED) {
    fail(BELAY_ERROR_ARGUMENT, "a batch has unknown flags ({:#x})", batch.flags);
  }
  return {on.view(batch.stack, role), batch.count, batch.flags == BELAY_BATCH_TRANSPOSED};
}

}  // namespace belay::capi
