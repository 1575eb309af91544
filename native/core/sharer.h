#pragma once

#include <memory>
#include <mutex>
#include <utility>

#include "base/basics.h"
#include "core/backend.h"

namespace belay {

// Another library that uses an allocation. Every submission that touches the allocation is ordered with its queue.
class Sharer : Immovable {
 public:
  explicit Sharer(std::unique_ptr<Queue> theirs) : theirs_(std::move(theirs)) {}
  virtual ~Sharer() = default;

  // Throws if the memory is that library's own, and has been freed.
  virtual void require_memory() const {}

  // Our queue's later work waits for their work so far, or the other way round.
  void precede(Queue& ours);
  void follow(Queue& ours);

  // The other library's queue is not used after this, so that library may destroy it. A submission that had already
  // found this sharer still runs after the work that is in that queue now.
  void let_go() noexcept;

  // After let_go(), waits for that work.
  void wait() noexcept;

 private:
  std::mutex mutex_;
  std::unique_ptr<Queue> theirs_;
  std::unique_ptr<Marker> their_last_work_;
};

}  // namespace belay
