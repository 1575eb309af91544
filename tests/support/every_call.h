// A valid call of each fallible function. A new function gets a row, and with it the tests of every common rule.
#pragma once

#include <span>

#include "support/call_arguments.h"

namespace belay::test {

struct Call {
  const char* function;
  belay_error* (*make)(CallArguments&);
  bool may_mix_contexts = false;
};

std::span<const Call> every_call();

}  // namespace belay::test
