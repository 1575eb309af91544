// A valid call of each fallible function. A new function gets a row in calls/, and so the tests of the common rules.
#pragma once

#include <initializer_list>
#include <span>
#include <string_view>

#include "support/call_arguments.h"

namespace belay::test {

struct Call {
  const char* function;
  belay_error* (*make)(CallArguments&);
  bool may_mix_contexts = false;

  // Whether the function's name holds any of the words.
  bool mentions(std::initializer_list<std::string_view> words) const;

  // The fake driver has no cuSOLVER, so on a simulated card every_call() leaves these out.
  bool needs_cusolver() const { return mentions({"_least_squares", "_eigen_", "_svd"}); }

  // The extra objects that the call needs.
  Objects::Extras extras() const;
};

std::span<const Call> every_call();

}  // namespace belay::test
