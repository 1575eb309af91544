// How kernels report a bad value in an operand, such as an index out of range. See backends/awaited_call.h.
#pragma once

#include "kernels/common/atomics.h"
#include "kernels/common/faults.h"
#include "kernels/common/tasks.h"

namespace belay::kernels {

// Keeps the least of the positions that are reported, whatever their order. The call decides what a position means.
struct FirstFailure {
  u64* complement;  // of the position, so that 0 means none

  BELAY_SHARED void report(u64 position) const {
    if (atomic_load(complement) < ~position) {
      atomic_max(complement, ~position);
    }
  }

  // Valid only in a command that runs after those that report.
  [[nodiscard]] BELAY_SHARED bool exists() const { return *complement != 0; }
};

// Turns a failure into a fault, since the host does not wait for a replay. The task has one element.
struct ReportAsFault {
  static constexpr const char* kName = "ReportAsFault";
  static constexpr const char* kFile = "common/first_failure.h";
  FirstFailure failure;
  const u64* details;  // one for each position, or null
  FaultSlot slot;

  BELAY_SHARED void operator()(u64 /*item*/, Share share) const {
    share.each(1, [&](u64) {
      if (failure.exists() && slot.claim()) {
        slot.data->words[0] = *failure.complement;
        slot.data->words[1] = details == nullptr ? 0 : details[~*failure.complement];
      }
    });
  }
};

}  // namespace belay::kernels
