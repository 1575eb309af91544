#include "core/interruption.h"

#include "base/error.h"

namespace belay {
namespace {

struct ThreadState {
  Interruption* call = nullptr;
  bool is_caller = false;  // only the calling thread may run the interrupt check
};

ThreadState& thread_state() {
  thread_local ThreadState state;
  return state;
}

}  // namespace

Interruption::Redirect::Redirect(Interruption* call)
    : previous_(thread_state().call), was_caller_(thread_state().is_caller) {
  thread_state() = {call, false};
}

Interruption::Redirect::~Redirect() { thread_state() = {previous_, was_caller_}; }

Interruption::Interruption(const Signals& signals) : signals_(signals) { thread_state().is_caller = true; }

Interruption* Interruption::current() { return thread_state().call; }

void Interruption::poll() {
  const auto [call, is_caller] = thread_state();
  if (!is_caller || call->signals_.check == nullptr) {
    return;
  }
  const auto now = std::chrono::steady_clock::now();
  const bool is_due = now >= call->next_poll_.value_or(std::chrono::steady_clock::time_point::max());
  if (is_due || !call->next_poll_.has_value()) {
    call->next_poll_ = now + kPeriod;
  }
  if (is_due && call->signals_.check(call->signals_.user)) {
    call->is_interrupted_ = true;
  }
}

void Interruption::check() {
  const Interruption* const call = current();
  if (call == nullptr) {
    return;
  }
  if (call->signals_.is_closed) {
    fail(BELAY_ERROR_HANDLE, "the context is closed");
  }
  poll();
  if (call->is_interrupted_) {
    fail(BELAY_ERROR_INTERRUPTED, "the thread was interrupted");
  }
}

void Interruption::wait(std::condition_variable& changed, std::unique_lock<std::mutex>& lock,
                        FunctionRef<bool()> is_ready) {
  while (!changed.wait_for(lock, kPeriod, is_ready)) {
    lock.unlock();
    check();
    lock.lock();
  }
}

}  // namespace belay
