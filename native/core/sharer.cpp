#include "core/sharer.h"

#include "base/error.h"

namespace belay {

void Sharer::precede(Queue& ours) {
  const std::lock_guard lock(mutex_);
  if (theirs_) {
    ours.run_after(*theirs_);
  } else if (their_last_work_) {
    ours.run_after(*their_last_work_);
  }
}

void Sharer::follow(Queue& ours) {
  const std::lock_guard lock(mutex_);
  if (theirs_) {
    theirs_->run_after(ours);
  }
}

void Sharer::let_go() noexcept {
  const std::lock_guard lock(mutex_);
  try {
    their_last_work_ = theirs_->mark(Timing::kUntimed);
  } catch (...) {
    ignoring_failure([this] { theirs_->wait(); });
  }
  theirs_.reset();
}

void Sharer::wait() noexcept {
  const std::lock_guard lock(mutex_);
  if (their_last_work_) {
    ignoring_failure([this] { their_last_work_->wait(); });
  }
}

}  // namespace belay
