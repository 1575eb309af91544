// What a recording keeps on the device, and the tasks that update it. Each task has one item, of one element.
#pragma once

#include "kernels/common/faults.h"
#include "kernels/common/tasks.h"

namespace belay::kernels {

struct ReplayState {
  u64 replays;    // finished so far; counted only if the recording draws random numbers
  u32 stop_word;  // of all its checks, so only the first fault in time is reported
};

// The rest of a recorded check's FaultSlot.
struct RecordedCheck {
  FaultData data;
  u32 workspace[FaultSlot::kWorkspaceBytes / sizeof(u32)];
};

struct CountReplay {
  static constexpr const char* kName = "CountReplay";
  static constexpr const char* kFile = "common/replay.h";
  ReplayState* state;

  BELAY_SHARED void operator()(u64 /*item*/, Share share) const {
    share.each(1, [&](u64) { ++state->replays; });
  }
};

// The kernels of every replay report to the same RecordedChecks. This runs after a call's last replay: it moves the
// fault, if there is one, to that call's own slot, and resets the checks for the next call.
struct CollectFault {
  static constexpr const char* kName = "CollectFault";
  static constexpr const char* kFile = "common/replay.h";
  ReplayState* state;
  RecordedCheck* const* checks;
  u32 check_count;
  u32 depth;
  FaultSlot target;

  BELAY_SHARED void operator()(u64 /*item*/, Share share) const {
    share.each(1, [&](u64) {
      if (state->stop_word != 0) {
        for (u32 index = 0; index < check_count; ++index) {
          collect(index);
        }
        state->stop_word = 0;
      }
    });
  }

 private:
  BELAY_SHARED void collect(u32 index) const {
    RecordedCheck& check = *checks[index];
    if (check.data.has_fault() && target.claim()) {
      check.data.checks[depth] = index;
      *target.data = check.data;
    }
    check = {};
  }
};

}  // namespace belay::kernels
