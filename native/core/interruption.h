#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <optional>

#include "base/basics.h"
#include "belay/context.h"

namespace belay {

// Lets a long computation on the host end early: when its caller is interrupted, or its context is closed.
//
// One of these spans the call. ThreadPool checks it before each task, so a loop needs a check of its own only if one
// task can take long. Outside such a span, as in a transfer, checks do nothing.
class Interruption : Immovable {
 public:
  // The caller's interrupt check is polled about once per period, and never during a shorter call.
  static constexpr std::chrono::milliseconds kPeriod{50};

  // A context's reasons to stop.
  struct Signals {
    belay_interrupt_check check = nullptr;
    void* user = nullptr;
    std::atomic<bool> is_closed = false;
    std::atomic<bool> has_stoppable_work = false;  // stays set; the context's waits then poll these signals too
  };

  // While this lives, this thread's checks follow the given call, which is on another thread. With null they do
  // nothing.
  class Redirect : Immovable {
   public:
    explicit Redirect(Interruption* call);
    ~Redirect();

   private:
    Interruption* previous_;
    bool was_caller_;
  };

  explicit Interruption(const Signals& signals);

  // Null if there is none.
  static Interruption* current();

  // Throws if the call is to end. It costs about as much as reading a clock.
  static void check();

  // Polls the caller's interrupt check if that is due, but does not throw. Helper threads see the result at their next
  // check.
  static void poll();

  // Waits for `is_ready`, unless a check throws first. The lock is then not held.
  static void wait(std::condition_variable& changed, std::unique_lock<std::mutex>& lock, FunctionRef<bool()> is_ready);

 private:
  const Signals& signals_;
  const Redirect redirect_{this};
  std::optional<std::chrono::steady_clock::time_point> next_poll_;  // none before the first check
  std::atomic<bool> is_interrupted_ = false;
};

}  // namespace belay
