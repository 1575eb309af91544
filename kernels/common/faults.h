// How a kernel reports a fault that the host could not foresee, with no wait by the host.
#pragma once

#include "kernels/common/atomics.h"

namespace belay::kernels {

// How deeply replays may be nested.
inline constexpr u32 kMaxReplayDepth = 8;

// All zero until there is a fault.
struct FaultData {
  u64 words[17];  // the kernel's own; a fault sets at least one

  // For a fault in a replay: at each depth, which of that recording's checks it came through.
  u32 checks[kMaxReplayDepth];

  [[nodiscard]] BELAY_SHARED bool has_fault() const {
    u64 any = 0;
    for (const u64 word : words) {
      any |= word;
    }
    return any != 0;
  }
};

struct FaultSlot {
  static constexpr u32 kWorkspaceBytes = 12;

  FaultData* data;

  // Every fault sets it. A kernel that finds it set reports nothing, and may stop early.
  u32* stop_word;

  // For the kernel's own use, aligned to 4. It is zero at first and after a fault.
  u32* workspace;

  // True for the first fault only, whose thread then fills the data in.
  [[nodiscard]] BELAY_SHARED bool claim() const { return atomic_exchange(stop_word, 1) == 0; }
};

}  // namespace belay::kernels
