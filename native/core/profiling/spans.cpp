#include "core/profiling/spans.h"

#include <utility>

#include "core/context.h"

namespace belay::profiling {

CallSpan::Current& CallSpan::current() {
  thread_local Current own;
  return own;
}

void CallSpan::join_profile(Context& context) {
  if (CallSpan* const call = current().call; call != nullptr && !call->profiler_) {
    call->profiler_ = context.profiler().get();
  }
}

void CallSpan::begin(const char* name) noexcept {
  name_ = name;
  outer_ = std::exchange(current(), {name, this});
  start_ = Clock::now();
}

void CallSpan::end() noexcept {
  current() = outer_;
  if (profiler_) {
    profiler_->add_host_span(BELAY_ACTIVITY_CALL, name_, start_);
  }
}

CompileSpan::~CompileSpan() {
  if (const CallSpan* const call = CallSpan::current().call; call != nullptr && call->profiler_) {
    call->profiler_->add_host_span(BELAY_ACTIVITY_COMPILE, name_, start_);
  }
  nvtx::end_range();
}

}  // namespace belay::profiling
