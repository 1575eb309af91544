#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "belay/error.h"
#include "core/view.h"
#include "core/work.h"
#include "kernels/common/first_failure.h"

namespace belay {

// A call whose input only the device can validate, as when an index is out of range or a matrix is singular. It gathers
// its commands in work of its own and waits for that, so that a failure is an error of the call. A recorded one cannot
// wait, and its failure is a fault of the replay.
class AwaitedCall {
 public:
  struct Outcome {
    belay_error_code code;
    std::function<std::string(uint64_t position, uint64_t detail)> describe;

    // A row of u64 that has a detail for each position, such as the bad value.
    std::optional<View> details = {};

    // If so, a failed wait must not be reported as safe to retry; see past_retrying.
    bool changes_operand = false;
  };

  explicit AwaitedCall(Work& call) : call_(call), own_(call.stream()) {}

  Work& work() { return call_.recorded_call() != nullptr ? call_ : own_; }

  // Where the commands are to report. The first use takes a temporary, so it may not be within a frame or a step.
  kernels::FirstFailure failure();

  // Ends the call, after its last command.
  void finish(const Outcome& outcome);

 private:
  void require_no_failure(const View& word, const Outcome& outcome);

  Work& call_;
  Work own_;
  std::optional<View> word_;
};

}  // namespace belay
